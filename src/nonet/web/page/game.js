// The game on the page: its changes, their history, and the news of them that the other modules follow.

import { notify } from "./dom.js";
import { keyOf, load, loadGame, storeGame, VERSION } from "./saved.js";
import { ask, messageOf } from "./server.js";

/** Nothing reads these before the first `show`. @type {Game} */
export let game;
/** @type {View} */
export let view;
/** @type {"play" | "set"} */
export let mode = "play";

/**
 * `game`: another one is shown. `view`: the rules changed. `puzzle`: those, or the givens, or the mode.
 * `change`: anything that is stored, or the mode. Each is followed by the later ones.
 * @typedef {"game" | "view" | "puzzle" | "change"} News
 * @type {News[]}
 */
const NEWS = ["game", "view", "puzzle", "change"];
const listeners = new EventTarget();
/** The document that `view` shows, as JSON. */
let viewed = "";
let latestShow = 0;

/** @param {News} news @param {() => unknown} listener */
export function on(news, listener) {
  listeners.addEventListener(news, listener);
}

/** @param {News} news */
function tell(news) {
  for (const each of NEWS.slice(NEWS.indexOf(news))) listeners.dispatchEvent(new Event(each));
}

/** @param {Puzzle} puzzle @param {Cell[]} cells @returns {Game} */
export function newGame(puzzle, cells, is_draft = false) {
  const id = crypto.randomUUID().slice(0, 8);
  return { version: VERSION, id, updated: 0, is_draft, applied_only: false, puzzle, cells, undo: [], redo: [] };
}

/** @param {Game} next @param {typeof mode} nextMode */
export async function show(next, nextMode = next.is_draft ? "set" : "play") {
  const turn = ++latestShow;
  const answer = await ask("view", next.puzzle);
  if (turn !== latestShow || !answer.view) return;
  [game, view, viewed, mode] = [next, answer.view, JSON.stringify(next.puzzle.document), nextMode];
  if (!loadGame(game.id)) storeGame(game);
  tell("game");
  catchUp();
}

/** @param {typeof mode} next */
export function setMode(next) {
  mode = next;
  notify();
  tell("puzzle");
}

/** @param {boolean} isOn */
export function setAppliedOnly(isOn) {
  game.applied_only = isOn;
  storeGame(game);
  tell("puzzle");
}

/** The puzzle, as the server's jobs take it. */
export function puzzleQuestion() {
  return { ...game.puzzle, givens: givensOf(game), applied_only: game.applied_only };
}

/** Corner marks are partial notes, so only centre marks count as candidates. */
export function progressQuestion() {
  const entries = game.cells.map((cell) => cell.digit ?? 0);
  return { ...puzzleQuestion(), entries, marks: game.cells.map((cell) => cell.centre ?? []) };
}

/** @param {Game} any */
export function givensOf(any) {
  return any.cells.map((cell) => cell.given ?? 0);
}

/** Rewrites some cells as one step of the history. @param {number[]} cells @param {(cell: Cell, index: number) => Cell} rewrite */
export function changeCells(cells, rewrite) {
  change({ cells: Object.fromEntries(cells.map((index) => [index, rewrite(game.cells[index], index)])) });
}

/** @param {Change} wanted @param {boolean} isSetting whether it makes another puzzle, and not the same one clearer */
export function change(wanted, isSetting = mode === "set") {
  const cells = Object.entries(wanted.cells ?? {})
    .map(([index, cell]) => /** @type {[number, Cell]} */ ([Number(index), tidied(cell)]))
    .filter(([index, cell]) => !isSame(cell, tidied(game.cells[index])));
  const puzzle = isSame(wanted.puzzle, game.puzzle) ? undefined : wanted.puzzle;
  if (!cells.length && !puzzle) return;
  notify();
  const before = structuredClone({ ...game, undo: [], redo: [] });
  const inverse = apply({ mode, puzzle, cells: Object.fromEntries(cells) });
  if (isSetting && !game.is_draft && !load("reading", game.id)) becomeDraft(inverse);
  else game.undo.push(inverse);
  game.redo = [];
  storeGame(game);
  announce(before);
}

/** Setting works on a copy of an opened puzzle, whose own game stays as it was. @param {Change} inverse */
function becomeDraft(inverse) {
  // The stored solution is that of the puzzle as it was.
  const unsolved = (/** @type {Puzzle} */ { document: { solution, ...document }, ...texts }) => ({
    document,
    ...texts,
  });
  const undo = [{ ...inverse, puzzle: inverse.puzzle && unsolved(inverse.puzzle) }];
  game = { ...newGame(unsolved(game.puzzle), game.cells, true), applied_only: game.applied_only, undo };
  notify("This is now a draft. The puzzle as it was, with your game, is under Open.");
}

/** @param {"undo" | "redo"} direction */
export function travel(direction) {
  const before = structuredClone({ ...game, undo: [], redo: [] });
  const step = game[direction].pop();
  if (!step) return;
  notify();
  game[direction === "undo" ? "redo" : "undo"].push(apply(step));
  storeGame(game);
  announce(before);
  if (step.mode && step.mode !== mode) setMode(step.mode);
}

/** Has the server change the rules. Resolves to whether it did. @param {object} edit */
export async function editRules(edit, isSetting = true) {
  if (!isViewCurrent()) return false; // An edit names a rule by its place in the view.
  const [id, asked] = [game.id, viewed];
  try {
    const answer = await ask("edit", { ...puzzleQuestion(), ...edit });
    if (!answer.document || !answer.view || game.id !== id || viewed !== asked) return false;
    [view, viewed] = [answer.view, JSON.stringify(answer.document)];
    change({ puzzle: { ...game.puzzle, document: answer.document } }, isSetting);
    return true;
  } catch (error) {
    notify(messageOf(error));
    return false;
  }
}

/** @param {Change} step @returns {Change} */
function apply({ mode, puzzle, cells = {} }) {
  const earlier = Object.fromEntries(Object.keys(cells).map((index) => [index, game.cells[Number(index)]]));
  const inverse = { mode, puzzle: puzzle && game.puzzle, cells: earlier };
  Object.assign(game.cells, cells);
  game.puzzle = puzzle ?? game.puzzle;
  return inverse;
}

/** @param {Game} before */
function announce(before) {
  const isSamePuzzle = isSame(givensOf(before), givensOf(game)) && before.applied_only === game.applied_only;
  if (!isViewCurrent()) refreshView();
  if (!isSame(before.puzzle.document, game.puzzle.document)) tell("view");
  else tell(isSamePuzzle ? "change" : "puzzle");
}

/** After an undo, the view lags until the server has drawn the rules again. */
export function isViewCurrent() {
  return JSON.stringify(game.puzzle.document) === viewed;
}

async function refreshView() {
  const asked = JSON.stringify(game.puzzle.document);
  const answer = await ask("view", game.puzzle).catch((error) => notify(messageOf(error)));
  if (!answer?.view || asked !== JSON.stringify(game.puzzle.document)) return;
  [view, viewed] = [answer.view, asked];
  tell("view");
}

/** Without empty fields, and with the others in one order. @param {Cell} cell @returns {Cell} */
export function tidied(cell) {
  const fields = Object.entries(cell).filter(([, value]) => (Array.isArray(value) ? value.length : value));
  return Object.fromEntries(fields.sort());
}

/** @param {unknown} first @param {unknown} second */
export function isSame(first, second) {
  return JSON.stringify(first) === JSON.stringify(second);
}

/** Takes up what another tab has done to this game. */
function catchUp() {
  const [before, stored] = [game, game && loadGame(game.id)];
  if (!stored || stored.updated === game.updated) return;
  game = stored;
  announce(before);
}

addEventListener("storage", ({ key }) => game && key === keyOf("game", game.id) && catchUp());
// A page that the browser has kept frozen has missed those events.
addEventListener("pageshow", catchUp);
addEventListener("focus", catchUp);
