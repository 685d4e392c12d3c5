// The help that a player asks for: hints by degrees, checks, pencil marks.

import { button, byId, make, plural, sentence } from "./dom.js";
import { showFigure } from "./figure.js";
import { changeCells, game, on, progressQuestion } from "./game.js";
import { cellName, flag } from "./grid.js";
import { showTime } from "./judge.js";
import { store } from "./saved.js";
import { selected } from "./selection.js";
import { Work } from "./server.js";

const MISTAKES_NAMED = 4;
const work = new Work("play-work", (message) => advise([sentence(message)]));
/** What the hint button does next, while a hint is showing. @type {{label: string, action: () => void} | null} */
let next = null;

/** Replaces all earlier advice, on the grid too. @param {string[]} sentences @param {typeof next} then */
function advise(sentences = [], then = null) {
  const advice = byId("advice");
  const wasShowing = advice.hasChildNodes();
  next = then;
  byId("hint").textContent = next?.label ?? "Hint";
  advice.replaceChildren(...sentences.map((text) => make("p", {}, text)));
  // On a phone the advice lies over the tools, so that it and the grid are seen together.
  if (next) advice.append(button(next.label, next.action, { className: "primary on-phone" }));
  if (sentences.length) {
    advice.append(button("×", () => advise(), { ariaLabel: "Close the advice", className: "close" }));
    const isOverTools = getComputedStyle(advice).position === "fixed";
    (isOverTools ? byId("board") : advice).scrollIntoView({ block: isOverTools ? "start" : "nearest" });
  }
  flag("look");
  flag("mistake");
  if (wasShowing) showFigure();
}

/** @param {number} [cell] one whose digit the step is to lead to */
async function hint(cell) {
  const answer = await work.run("Looking for a step", "hint", { ...progressQuestion(), cell });
  if (answer?.mistakes) showMistakes(answer.mistakes);
  else if (answer?.step) showStep(answer.step, 0);
  else if (answer) advise(["The grid is full, and every entry is right."]);
}

function hintForSelected() {
  const isEmpty = selected.length === 1 && !game.cells[selected[0]].given && !game.cells[selected[0]].digit;
  return isEmpty ? hint(selected[0]) : advise(["Select one empty cell."]);
}

/** @param {Step} step @param {number} degree 0 says where, 1 which technique, and 2 the move */
function showStep(step, degree) {
  if (degree < 2) {
    const sentences = [`Look at ${step.where}.`, `Technique: ${step.technique}.`].slice(0, degree + 1);
    advise(sentences, { label: degree ? "Show it" : "Tell more", action: () => showStep(step, degree + 1) });
    flag("look", step.around);
  } else {
    advise([step.text], { label: "Apply", action: () => applyStep(step) });
    showFigure(step.figure, true);
  }
}

/** @param {Step} step */
function applyStep({ digits = {}, marks = {} }) {
  changeCells(Object.keys({ ...digits, ...marks }).map(Number), (cell, index) => {
    if (digits[index]) return { ...cell, digit: digits[index] };
    return { ...cell, centre: marks[index], corner: cell.corner?.filter((digit) => marks[index].includes(digit)) };
  });
}

/** @param {NonNullable<Answer["mistakes"]>} mistakes */
function showMistakes(mistakes) {
  const named = mistakes.slice(0, MISTAKES_NAMED).map((mistake) => sentence(mistake.text));
  advise(mistakes.length > 1 ? [`${plural(mistakes.length, "mistake")}.`, ...named] : named);
  flag(
    "mistake",
    mistakes.map((mistake) => mistake.cell),
  );
}

/** @param {number[]} cells @param {string} allRight */
async function check(cells, allRight) {
  const answer = await work.run("Checking", "check", progressQuestion());
  const mistakes = answer?.mistakes?.filter((mistake) => cells.includes(mistake.cell));
  if (mistakes?.length) showMistakes(mistakes);
  else if (mistakes) advise([allRight]);
}

function checkSelected() {
  const cells = selected.filter(
    (index) => !game.cells[index].given && (game.cells[index].digit || game.cells[index].centre),
  );
  if (!cells.length) return advise(["Select a cell that has your digit or centre marks."]);
  return check(cells, `No mistake in ${cells.length > 1 ? "the selected cells" : cellName(cells[0])}.`);
}

async function reveal() {
  const cells = selected.filter((index) => !game.cells[index].given);
  if (!cells.length) return advise(["Select a cell to reveal."]);
  const digits = (await work.run("Solving", "reveal", { ...progressQuestion(), cells }))?.digits;
  if (digits) changeCells(cells, (cell, index) => ({ ...cell, digit: digits[cells.indexOf(index)] }));
}

/** Works on the selection if that is several cells, and else on all. @param {boolean} fillsIn */
async function mark(fillsIn) {
  const scope = selected.length > 1 ? selected : [...game.cells.keys()];
  const candidates = (await work.run("Marking", "candidates", progressQuestion()))?.candidates;
  if (!candidates) return;
  changeCells(
    scope.filter((index) => !game.cells[index].given && !game.cells[index].digit),
    (cell, index) => {
      const kept = (/** @type {number[]} */ marks = []) => marks.filter((digit) => candidates[index].includes(digit));
      return {
        ...cell,
        corner: kept(cell.corner),
        centre: fillsIn && !cell.centre ? candidates[index] : kept(cell.centre),
      };
    },
  );
}

function restart() {
  changeCells([...game.cells.keys()], ({ given }) => ({ given }));
  store("seconds", game.id, 0);
  showTime();
  advise(["The grid is cleared. Undo brings your work back."]);
}

byId("hint").onclick = () => (next?.action ?? hint)();
byId("hint-cell").onclick = hintForSelected;
byId("check").onclick = () => check([...game.cells.keys()], "No mistakes so far.");
byId("check-cells").onclick = checkSelected;
byId("reveal").onclick = reveal;
byId("fill-marks").onclick = () => mark(true);
byId("tidy-marks").onclick = () => mark(false);
byId("restart").onclick = restart;

on("change", () => {
  work.cancel();
  advise();
});
