// Writing in the selected cells, and the keypad that does so.

import { button, byId, capitalised } from "./dom.js";
import { changeCells, game, mode, on, travel, view } from "./game.js";
import { COLOURS, cellElements } from "./grid.js";
import { selected } from "./selection.js";

/** @type {Pen[]} */
export const PENS = ["digit", "corner", "centre", "colour"];
/** @type {Pen} */
let chosen = "digit";
/** The pen of the Shift and Ctrl keys, while they are down. @type {Pen | null} */
let held = null;

/** A setter writes only givens. */
export function pen() {
  return mode === "set" ? "given" : (held ?? chosen);
}

/** @param {Pen} next */
export function choosePen(next) {
  chosen = next;
  showPen();
}

/** @param {number} step */
export function cyclePen(step) {
  choosePen(PENS[(PENS.indexOf(chosen) + step + PENS.length) % PENS.length]);
}

/** @param {Pen | null} next */
export function holdPen(next) {
  if (held === next) return;
  held = next;
  showPen();
}

/** If all the cells have it already, it is taken out. @param {number} digit */
export function write(digit) {
  const field = pen();
  if (digit > (field === "colour" ? COLOURS : view.symbols).length) return;
  const cells = selected.filter((index) => isOpenTo(game.cells[index], field));
  const isIn = cells.every((index) => [game.cells[index][field]].flat().includes(digit));
  changeCells(cells, (cell) => {
    if (field === "given" || field === "digit") return { ...cell, [field]: isIn ? 0 : digit };
    const others = (cell[field] ?? []).filter((each) => each !== digit);
    return { ...cell, [field]: isIn ? others : [...others, digit].sort((first, second) => first - second) };
  });
  speak();
}

/** Erases what the pen wrote, or if there is none of that, the topmost thing that there is. */
export function erase() {
  /** @type {(keyof Cell)[]} */
  const fields = mode === "set" ? ["given"] : [pen(), "digit", "centre", "corner", "colour"];
  const holding = (/** @type {keyof Cell} */ field) =>
    selected.filter((index) => game.cells[index][field] && isOpenTo(game.cells[index], field));
  const field = fields.find((each) => holding(each).length);
  if (field) changeCells(holding(field), (cell) => ({ ...cell, [field]: undefined }));
  speak();
}

/** @param {Cell} cell @param {keyof Cell} field */
function isOpenTo(cell, field) {
  return field === "given" || field === "colour" || (!cell.given && (field === "digit" || !cell.digit));
}

/** A screen reader does not read a cell again when its name changes. */
function speak() {
  byId("spoken").textContent = selected.length ? cellElements[selected[0]].ariaLabel : "";
}

function showPen() {
  byId("keypad").dataset.pen = pen();
  for (const [at, each] of [...byId("pens").children].entries()) each.ariaPressed = String(PENS[at] === pen());
  const labels = pen() === "colour" ? COLOURS : view.symbols;
  // Keys that stay the same are left in place, since one may be under a finger.
  if (String([...labels, "Erase"]) === String([...byId("keypad").children].map((key) => key.ariaLabel))) return;
  // Tab passes them by: a keyboard has its own.
  const keys = labels.map((label, at) => {
    const key = button(pen() === "colour" ? String(at + 1) : label, () => write(at + 1), {
      ariaLabel: label,
      tabIndex: -1,
    });
    key.style.setProperty("--colour", `var(--colour-${at + 1})`);
    return key;
  });
  byId("keypad").replaceChildren(...keys, button("⌫", erase, { ariaLabel: "Erase", className: "erase", tabIndex: -1 }));
}

byId("pens").append(...PENS.map((each) => button(capitalised(each), () => choosePen(each))));

for (const direction of /** @type {const} */ (["undo", "redo"])) {
  byId(direction).onclick = () => travel(direction);
  on("change", () => {
    byId(direction).ariaDisabled = String(!game[direction].length);
  });
}
on("puzzle", showPen);
