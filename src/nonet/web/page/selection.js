// Selecting cells by pointer and by keys. The order is kept, since a line runs along it.

import { byId } from "./dom.js";
import { game, mode, on, view } from "./game.js";
import { cellElements, extent } from "./grid.js";

/** A drag takes a cell only this near its middle, so that it can pass diagonally. */
const REACH = 0.46;
const SIDES = { top: [-1, 0], right: [0, 1], bottom: [1, 0], left: [0, -1] };

const grid = byId("grid");
/** @type {number[]} */
export let selected = [];
let cursor = 0;
let isSelectingMany = false;
/** @type {Map<string, number>} */
let indexAt = new Map();
/** @type {{isAdding: boolean, from: number[]} | null} */
let drag = null;

/** @param {number[]} cells */
export function select(cells, at = cells.at(-1) ?? cursor) {
  const touched = new Set([...selected, ...cells, cursor, at]);
  [selected, cursor] = [cells, at];
  const chosen = new Set(cells);
  for (const index of touched) {
    const [element, [row, column]] = [cellElements[index], view.positions[index]];
    const outerSides = Object.entries(SIDES)
      .filter(([, [down, right]]) => chosen.has(index) && !chosen.has(cellAt(row + down, column + right) ?? -1))
      .map(([side]) => side);
    element.ariaSelected = String(chosen.has(index));
    element.dataset.sides = outerSides.join(" ");
    element.dataset.order = chosen.has(index) && cells.length > 1 ? String(cells.indexOf(index) + 1) : "";
    element.toggleAttribute("data-cursor", index === cursor);
  }
  grid.setAttribute("aria-activedescendant", cellElements[cursor].id);
  grid.dispatchEvent(new Event("select"));
}

/** @param {boolean} isOn */
export function selectMany(isOn) {
  isSelectingMany = isOn;
  byId("select-many").ariaPressed = String(isOn);
}

/** The first press starts to select many, and each later one takes or leaves the cell at the cursor. */
export function pick() {
  if (isSelectingMany || !selected.length) take(cursor, !selected.includes(cursor));
  selectMany(true);
}

/** Wraps at the edges, and jumps holes. @param {number[]} step @param {boolean} isAdding */
export function move([down, right], isAdding) {
  const [height, width] = extent();
  let [row, column] = view.positions[cursor];
  let next = selected.length || isSelectingMany ? undefined : cursor;
  while (next === undefined) {
    [row, column] = [(row + down + height) % height, (column + right + width) % width];
    next = cellAt(row, column);
  }
  if (isAdding) take(next, true);
  else select(isSelectingMany ? selected : [next], next);
  grid.focus({ preventScroll: true });
  cellElements[next].scrollIntoView({ block: "nearest" });
}

/** @param {number} index @param {boolean} isAdding */
function take(index, isAdding) {
  if (isAdding === selected.includes(index)) select(selected, index);
  else select(isAdding ? [...selected, index] : selected.filter((each) => each !== index), index);
}

/** @param {number} row @param {number} column */
function cellAt(row, column) {
  return indexAt.get(`${Math.floor(row)},${Math.floor(column)}`);
}

/** The row and column under the pointer, with their fractions. @param {MouseEvent} event */
function pointOf(event) {
  const [{ top, left }, { width }] = [grid, cellElements[0]].map((element) => element.getBoundingClientRect());
  return [(event.clientY - top) / width, (event.clientX - left) / width];
}

grid.onpointerdown = (event) => {
  const from = pointOf(event);
  const index = cellAt(from[0], from[1]);
  if (event.button !== 0 || index === undefined) return;
  const keepsOthers = isSelectingMany || event.ctrlKey || event.metaKey || event.shiftKey;
  drag = { isAdding: !(keepsOthers && selected.includes(index)), from };
  if (keepsOthers) take(index, drag.isAdding);
  else select([index]);
  grid.setPointerCapture(event.pointerId);
};

grid.onpointermove = (event) => {
  if (!drag) return;
  // A quick drag reports few points, so the way between them is walked.
  const [{ from, isAdding }, to] = [drag, pointOf(event)];
  const count = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) * 8);
  for (let step = 1; step <= count; step++) {
    const [row, column] = from.map((start, axis) => start + ((to[axis] - start) * step) / count);
    const index = cellAt(row, column);
    const isNearMiddle = Math.hypot((row % 1) - 0.5, (column % 1) - 0.5) < REACH;
    if (index !== undefined && index !== cursor && isNearMiddle) take(index, isAdding);
  }
  drag.from = to;
};

// Chromium takes a quick drag for a fling, and would swallow the next tap to stop it.
grid.addEventListener("touchmove", (event) => event.touches.length === 1 && event.cancelable && event.preventDefault());

grid.onlostpointercapture = () => {
  drag = null;
};

grid.ondblclick = () => {
  const digits = game.cells.map((cell) => cell.given || (mode === "play" && cell.digit));
  if (digits[cursor])
    select(
      [...digits.keys()].filter((index) => digits[index] === digits[cursor]),
      cursor,
    );
};

byId("select-many").onclick = () => selectMany(!isSelectingMany);

on("game", () => {
  indexAt = new Map(view.positions.map((position, index) => [String(position), index]));
  [selected, cursor] = [[], 0];
  selectMany(false);
  select([]);
});
