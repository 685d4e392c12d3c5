// Games in the browser's storage, which every tab shares. docs/web.md has the format.

import { notify } from "./dom.js";

export const VERSION = 1;
const MOST_HISTORY_CHARACTERS = 60_000;

/** The clock and the picture have keys of their own, so that neither is written with each move.
 * @typedef {{game: Game, seconds: number, reading: Reading}} Shelves */

/** What the browser refused to store. This tab goes on with it. @type {Map<string, string>} */
const unstored = new Map();

/** @param {keyof Shelves} shelf @param {string} id */
export function keyOf(shelf, id) {
  return `nonet.${shelf}.${id}`;
}

/** @template {keyof Shelves} Shelf @param {Shelf} shelf @param {string} id @returns {Shelves[Shelf] | null} */
export function load(shelf, id) {
  try {
    return JSON.parse(unstored.get(keyOf(shelf, id)) ?? localStorage.getItem(keyOf(shelf, id)) ?? "null");
  } catch {
    return null;
  }
}

/** @template {keyof Shelves} Shelf @param {Shelf} shelf @param {string} id @param {Shelves[Shelf]} value */
export function store(shelf, id, value) {
  const [key, text] = [keyOf(shelf, id), JSON.stringify(value)];
  try {
    localStorage.setItem(key, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
    notify("The browser's storage is full or turned off, so this is not saved. Delete some games under Open.");
  }
}

/** @param {keyof Shelves} shelf @param {string} id */
export function forget(shelf, id) {
  unstored.delete(keyOf(shelf, id));
  localStorage.removeItem(keyOf(shelf, id));
}

/** Null for a game of a newer nonet too, which is left as it is. @param {string} id */
export function loadGame(id) {
  const game = load("game", id);
  return game?.version === VERSION ? game : null;
}

/** @param {Game} game */
export function storeGame(game) {
  game.updated = Date.now();
  for (const history of [game.undo, game.redo]) {
    while (history.length > 1 && JSON.stringify(history).length > MOST_HISTORY_CHARACTERS) {
      history.splice(0, Math.ceil(history.length / 10));
    }
  }
  store("game", game.id, game);
}

/** The latest first. */
export function savedGames() {
  const prefix = keyOf("game", "");
  return [...new Set([...storedKeys(), ...unstored.keys()])]
    .flatMap((key) => (key.startsWith(prefix) && loadGame(key.slice(prefix.length))) || [])
    .sort((first, second) => second.updated - first.updated);
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

addEventListener("beforeunload", (event) => {
  if (unstored.size) event.preventDefault();
});
