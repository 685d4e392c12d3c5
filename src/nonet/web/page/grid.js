// The cells: their digits, marks and colours, on screen and in words.

import { byId, make } from "./dom.js";
import { setFigure } from "./figure.js";
import { game, mode, on, view } from "./game.js";

export const COLOURS = ["grey", "brown", "yellow", "green", "teal", "blue", "purple", "red", "orange"];

/** Each way of pointing at cells: its class in grid.css, and its words for a screen reader. */
const FLAGS = {
  clash: "clashes",
  mistake: "mistake",
  look: "look here",
  conflict: "in the conflict",
  suspect: "removing it mends the puzzle",
  spare: "spare",
  doubtful: "doubtful",
  grouped: "in an earlier group",
};

/** @typedef {keyof typeof FLAGS} Flag */

const MARKS_ON_A_LINE = 5;
const grid = byId("grid");
/** @type {HTMLElement[]} */
export let cellElements = [];
/** What each cell last showed, so that a key rewrites only the cells that it changes. @type {string[]} */
let drawn = [];
/** @type {Map<Flag, Set<number>>} */
const flagged = new Map();
/** @type {number[][]} */
let candidates = [];

/** @param {number} index */
export function cellName(index) {
  const [row, column] = view.positions[index];
  return `r${row + 1}c${column + 1}`;
}

/** @param {Flag} flag @param {number[]} cells */
export function flag(flag, cells = []) {
  if (!cells.length && !flagged.get(flag)?.size) return;
  flagged.set(flag, new Set(cells));
  draw();
}

/** A setter's true candidates. @param {number[][]} digits */
export function showCandidates(digits = []) {
  candidates = digits;
  draw();
}

/** The rows and the columns. */
export function extent() {
  return [0, 1].map((axis) => Math.max(...view.positions.map((position) => position[axis])) + 1);
}

function build() {
  /** @type {Map<number, HTMLElement>} */
  const rows = new Map();
  cellElements = view.positions.map(([row, column], index) => {
    const cell = make("div", { id: `cell-${index}`, role: "gridcell", ariaColIndex: String(column + 1) });
    cell.style.translate = `${column}em ${row}em`;
    if (!rows.has(row)) rows.set(row, make("div", { role: "row", ariaRowIndex: String(row + 1) }));
    rows.get(row)?.append(cell);
    return cell;
  });
  grid.replaceChildren(...rows.values());
  grid.style.setProperty("--rows", String(extent()[0]));
  grid.style.setProperty("--columns", String(extent()[1]));
  grid.style.setProperty("--digits-across", String(Math.ceil(Math.sqrt(view.symbols.length))));
  flagged.clear();
  candidates = [];
}

function draw() {
  game.cells.forEach((stored, index) => {
    const cell = mode === "set" ? { given: stored.given } : stored;
    const noted = cell.centre || cell.corner;
    const listed = (mode === "set" && candidates[index]) || (!noted && view.allowed[index]) || [];
    const flags = [...flagged].flatMap(([name, cells]) => (cells.has(index) ? name : []));
    const look = JSON.stringify([cell, listed, flags]);
    if (look !== drawn[index]) drawCell(index, cell, listed, flags);
    drawn[index] = look;
  });
}

/** @param {number} index @param {Cell} cell @param {number[]} listed @param {Flag[]} flags */
function drawCell(index, { given, digit, corner = [], centre = [], colour = [] }, listed, flags) {
  const element = cellElements[index];
  const symbols = (/** @type {number[]} */ digits) => digits.map((each) => view.symbols[each - 1]);
  const [filled] = symbols([given || digit || 0]);
  const parts = [];
  const words = [cellName(index), filled ? `${given ? "given " : ""}${filled}` : "empty"];
  if (filled) parts.push(make("span", { className: given ? "given" : "digit" }, filled));
  if (!filled && corner.length) {
    parts.push(make("span", { className: "corner" }, ...symbols(corner).map((each) => make("i", {}, each))));
    words.push(`corner marks ${symbols(corner).join(" ")}`);
  }
  if (!filled && centre.length) {
    const text = symbols(centre).join(grid.classList.contains("has-long-symbols") ? " " : "");
    // Many marks stay readable on two lines or more.
    const perLine = Math.ceil(text.length / Math.ceil(Math.sqrt(text.length / MARKS_ON_A_LINE)));
    parts.push(make("span", { className: "centre" }, text));
    element.style.setProperty("--length", String(perLine));
    words.push(`centre marks ${symbols(centre).join(" ")}`);
  }
  if (!filled && listed.length) {
    const spots = view.symbols.map((symbol, at) => make("i", {}, listed.includes(at + 1) ? symbol : ""));
    const isForced = listed.length === 1;
    parts.push(make("span", { className: isForced ? "forced" : "listed" }, ...(isForced ? symbols(listed) : spots)));
    words.push(`candidates ${symbols(listed).join(" ")}`);
  }
  const slices = colour.map((each, at) => `var(--colour-${each}) 0 ${(at + 1) / colour.length}turn`);
  element.style.backgroundImage = colour.length ? `conic-gradient(${slices})` : "";
  element.className = flags.join(" ");
  element.ariaLabel = [...words, ...colour.map((each) => COLOURS[each - 1]), ...flags.map((name) => FLAGS[name])].join(
    ", ",
  );
  element.replaceChildren(...parts);
}

on("game", build);
on("view", () => {
  setFigure(view.figure, extent()[0]);
  grid.classList.toggle(
    "has-long-symbols",
    view.symbols.some((symbol) => symbol.length > 1),
  );
  drawn = [];
  // A screen reader cannot see the picture, so each cell names its rules.
  const names = cellElements.map(() => /** @type {string[]} */ ([]));
  for (const { name, cells } of [...view.rules, ...view.unapplied]) {
    for (const index of cells) names[index].push(name);
  }
  for (const [index, element] of cellElements.entries()) element.ariaDescription = names[index].join("; ");
});
on("change", draw);
