// The keyboard, as SudokuPad has it.

import { byId, isTyping, notify } from "./dom.js";
import { game, mode, travel, view } from "./game.js";
import { choosePen, cyclePen, erase, holdPen, PENS, pen, write } from "./pens.js";
import { move, pick, select, selected, selectMany } from "./selection.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const PEN_KEYS = ["z", "x", "c", "v"];
const MS_BETWEEN_FIGURES = 700;

/** The figure last typed, which on a large grid may turn out to be the first of two. */
let last = { figure: "", at: 0, cells: selected, didChange: false };

/** @param {KeyboardEvent} event */
function hasCtrl(event) {
  return event.ctrlKey || event.metaKey;
}

/** @param {KeyboardEvent} event */
function followModifiers(event) {
  const isForGrid = game && !isTyping(event) && !document.querySelector("dialog[open]");
  // Windows hides Shift from the number pad, whose keys then take their other names.
  const hasHiddenShift = /^Numpad\d/.test(event.code) && event.getModifierState("NumLock") && !/^\d$/.test(event.key);
  const modified = PENS[Number(event.shiftKey || hasHiddenShift) + 2 * Number(hasCtrl(event))];
  if (game) holdPen(isForGrid && modified !== "digit" && event.key !== "Tab" ? modified : null);
  return isForGrid;
}

/** By the key's place, since Shift turns its digit into a sign. @param {KeyboardEvent} event */
function figureOf(event) {
  const isKeypadArrow =
    event.code.startsWith("Numpad") && !event.getModifierState("NumLock") && !/^\d$/.test(event.key);
  return isKeypadArrow ? undefined : (/^(?:Digit|Numpad)(\d)$/.exec(event.code) ?? /^(\d)$/.exec(event.key))?.[1];
}

/** @param {string} figure */
function typeFigure(figure) {
  if (pen() === "colour") return figure === "0" ? erase() : write(Number(figure));
  const isSoon = performance.now() - last.at < MS_BETWEEN_FIGURES && last.cells === selected;
  const numbers = view.symbols.every((symbol) => /\d/.test(symbol)) ? view.symbols : ranksFrom(view.symbols);
  const joined = isSoon && last.figure ? numbers.indexOf(last.figure + figure) + 1 : 0;
  if (joined && last.didChange) travel("undo");
  const [digit, latest] = [joined || numbers.indexOf(figure) + 1, game.undo.at(-1)];
  if (digit) write(digit);
  else if (figure === "0") erase();
  const didChange = game.undo.at(-1) !== latest;
  last = { figure: joined ? "" : figure, at: performance.now(), cells: selected, didChange };
}

/** The numbers that letters stand for. @param {string[]} symbols */
function ranksFrom(symbols) {
  return symbols.map((_, at) => String(at + Number(symbols[0] !== "0")));
}

/** What the key does, if it is one of ours. @param {KeyboardEvent} event */
function actionOf(event) {
  const [key, figure] = [event.key.toLowerCase(), figureOf(event)];
  const isOnControl = event.target instanceof Element && event.target.matches("button, summary, input");
  if (figure) return () => typeFigure(figure);
  if (event.key in ARROWS) return () => move(ARROWS[event.key], event.shiftKey || hasCtrl(event));
  if (key === "delete" || key === "backspace") return erase;
  if (hasCtrl(event)) {
    if (key === "a") return () => select(event.shiftKey ? [] : [...game.cells.keys()]);
    if (key === "z" || key === "y") return () => travel(key === "z" && !event.shiftKey ? "undo" : "redo");
    return null;
  }
  const letter = view.symbols.indexOf(event.key) + 1 || view.symbols.indexOf(key.toUpperCase()) + 1;
  if (letter) return () => write(letter);
  if (PEN_KEYS.includes(key)) return () => choosePen(PENS[PEN_KEYS.indexOf(key)]);
  if (key === " " && !isOnControl) return () => cyclePen(event.shiftKey ? -1 : 1);
  if (key === "enter" && !isOnControl) return pick;
  if (key === "escape") return letGo;
  if (key === "?" && mode === "play") return () => byId("hint").click();
  if (key === "/" && mode === "set") return () => byId("rule-search").focus();
  if (key === "+" && mode === "set") return () => byId("add-rule").click();
  return null;
}

function letGo() {
  selectMany(false);
  select([]);
  notify();
}

addEventListener("keydown", (event) => {
  const action = followModifiers(event) && !event.altKey && actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("keyup", followModifiers);
addEventListener("blur", () => game && holdPen(null));

// After a click on a tool the keys still go to the grid, where Space would otherwise click the tool again.
byId("tools").onmousedown = (event) => {
  if (!(event.target instanceof HTMLButtonElement)) return;
  event.preventDefault();
  byId("grid").focus({ preventScroll: true });
};
