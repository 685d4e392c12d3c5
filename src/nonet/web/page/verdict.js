// What a setter learns after each change: how many solutions there are, and what to do about it.

import { button, byId, capitalised, make, plural, sentence, typed } from "./dom.js";
import { showFigure } from "./figure.js";
import { change, game, isViewCurrent, mode, on, puzzleQuestion, view } from "./game.js";
import { cellName, flag, showCandidates } from "./grid.js";
import { offered } from "./kinds.js";
import { tagRules } from "./rules.js";
import { Work } from "./server.js";

const VERDICTS = [
  ["No solution", "bad"],
  ["One solution", "good"],
  ["Many solutions", "open"],
];
const [verdict, findings] = [byId("verdict"), byId("findings")];
const candidatesSwitch = typed("show-candidates", HTMLInputElement);
const clueKind = typed("clue-kind", HTMLSelectElement);
const work = new Work("set-work", (message) => {
  if (!verdict.dataset.tone) verdict.textContent = "No verdict";
  findings.append(make("p", {}, `${sentence(message)} `, button("Try again", analyse)));
});
const stepWork = new Work("step-work");

/** @type {number[][]} */
let candidates = [];
let analysedId = "";

function analyse() {
  // A player who only looks in on Set must not be shown the solution.
  if (analysedId !== game.id) [analysedId, candidatesSwitch.checked] = [game.id, game.is_draft];
  work.cancel();
  stepWork.cancel();
  findings.replaceChildren();
  for (const name of /** @type {const} */ (["conflict", "suspect", "spare", "look"])) flag(name);
  tagRules("");
  showFigure();
  setCandidates([]);
  [verdict.textContent, verdict.dataset.tone] = ["Solving…", ""];
  // Findings name rules by their places in the view, and a new view calls this again.
  if (mode !== "set" || !isViewCurrent()) return;
  work.run("Solving", "analyse", { ...puzzleQuestion(), clue_kind: clueKind.value }, report);
}

/** @param {Answer} line */
function report(line) {
  if (line.solutions !== undefined) [verdict.textContent, verdict.dataset.tone] = VERDICTS[line.solutions];
  if (line.solutions !== undefined) offerClueKinds(line.solutions > 1);
  if (line.estimate) say(`Solutions: ${line.estimate}.`);
  if (line.is_stored_solution === false) say("It is not the solution that the puzzle's file stores.");
  if (line.count) verdict.textContent = `${line.count} solutions`;
  if (line.candidates) setCandidates(line.candidates);
  if (line.conflict) showConflict(line.conflict);
  if (line.suggestion) addSuggestion(line.suggestion);
  if (line.grade) verdict.textContent = `One solution, ${line.grade}`;
  if (line.rating) say(`Rating: ${line.rating}.`);
  if (line.spare) showSpare(line.spare);
  if (line.path_step) addStep(line.path_step);
}

/** @param {boolean} isOffered */
async function offerClueKinds(isOffered) {
  byId("clue-kind-label").hidden = !isOffered;
  const names = isOffered ? (await offered()).clueKinds : [];
  if (clueKind.length === 1) clueKind.append(...names.map((name) => new Option(name)));
}

/** @param {string} text */
function say(text) {
  findings.append(make("p", {}, text));
}

function setCandidates(digits = candidates) {
  candidates = digits;
  showCandidates(candidatesSwitch.checked ? candidates : []);
}

/** @param {number[]} cells @param {number[]} rules */
function named(cells, rules) {
  return [...cells.map(cellName), ...rules.map((number) => view.rules[number]?.name)].join(", ");
}

/** @param {Conflict} conflict */
function showConflict({ text, cells, rules, suspects, suspect_rules, figure }) {
  say(text ? `These cannot all hold: ${text}.` : "The rows, columns and regions alone cannot be filled.");
  if (suspects.length + suspect_rules.length)
    say(`Removing any one of these mends it: ${named(suspects, suspect_rules)}.`);
  flag("conflict", cells);
  flag("suspect", suspects);
  tagRules("conflict", rules);
  showFigure(figure);
}

/** @param {NonNullable<Answer["spare"]>} spare */
function showSpare({ cells, rules }) {
  const counts = [cells.length && plural(cells.length, "given"), rules.length && plural(rules.length, "rule")].filter(
    Boolean,
  );
  if (!counts.length) return say("Every clue is needed.");
  const list = make("p", {}, `Any one of these can go, though not all together: ${named(cells, rules)}.`);
  findings.append(make("details", {}, make("summary", {}, `Spare clues: ${counts.join(" and ")}`), list));
  flag("spare", cells);
  tagRules("spare", rules);
}

/** The list of this name among the findings, which is made on first use. @param {string} id @param {string} heading */
function listOf(id, heading) {
  if (!document.getElementById(id)) {
    const list = make("ol", { id, className: "list", ariaLabel: heading });
    findings.append(make("details", { open: game.is_draft }, make("summary", {}, heading), list));
  }
  return byId(id);
}

/** @param {Suggestion} suggestion */
function addSuggestion({ text, cells, solutions, document, givens }) {
  const add = () => {
    const filled = givens.map((given, index) => [index, { ...game.cells[index], given }]);
    change({ puzzle: { ...game.puzzle, document }, cells: Object.fromEntries(filled) });
    byId("grid").focus({ preventScroll: true });
  };
  const item = button(text, add, { className: "item", ariaLabel: `Add ${text}` });
  item.onpointerenter = item.onfocus = () => flag("look", cells);
  item.onpointerleave = item.onblur = () => flag("look");
  const left = solutions === 1 ? "unique" : `${solutions?.toLocaleString("en") ?? "many"} left`;
  listOf("suggestions", "Clues to add").append(make("li", {}, item, make("span", { className: "tag" }, left)));
}

/** @param {NonNullable<Answer["path_step"]>} step */
function addStep({ technique, move }) {
  const path = listOf("path", "Solving path");
  const step = path.childElementCount;
  const item = button(`${step + 1}. ${capitalised(technique)}: ${move}`, () => toggleStep(item, step), {
    className: "item",
    ariaPressed: "false",
  });
  path.append(make("li", {}, item));
}

/** Draws a step of the path on the grid, or puts the draft back. @param {HTMLElement} item @param {number} step */
async function toggleStep(item, step) {
  const wasShown = item.ariaPressed === "true";
  stepWork.cancel();
  for (const each of findings.querySelectorAll("[aria-pressed=true]")) each.ariaPressed = "false";
  findings.querySelector(".reason")?.remove();
  if (wasShown) return showFigure();
  item.ariaPressed = "true";
  const shown = (await stepWork.run("Drawing the step", "path_step", { ...puzzleQuestion(), step }))?.step;
  if (!shown) return;
  item.after(make("p", { className: "reason", role: "status" }, shown.text));
  showFigure(shown.figure, true);
}

candidatesSwitch.onchange = () => setCandidates();
byId("grid").addEventListener("focus", () => {
  const shown = findings.querySelector("[aria-pressed=true]");
  if (shown instanceof HTMLElement) shown.click();
});
clueKind.onchange = analyse;
on("puzzle", analyse);
