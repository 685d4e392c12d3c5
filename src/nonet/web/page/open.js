// Getting a puzzle onto the page: pasted, dropped, chosen, newly made, or saved earlier.

import { button, byId, capitalised, isTyping, make, notify, onSubmit, typed, valuesOf } from "./dom.js";
import { game, givensOf, isSame, newGame, show, tidied } from "./game.js";
import { forget, loadGame, savedGames, store } from "./saved.js";
import { ask, messageOf, Work } from "./server.js";

const MAX_MEGABYTES = 24;
const [openDialog, newDialog] = ["open-dialog", "new-dialog"].map((id) => typed(id, HTMLDialogElement));
const [openForm, generateForm, blankForm] = ["open", "generate", "blank"].map((name) =>
  typed(`${name}-form`, HTMLFormElement),
);
const picker = typed("file", HTMLInputElement);
const making = new Work("new-work");
const reading = new Work("open-work", (message) => {
  if (message.includes("Reading options")) typed("reading-options", HTMLDetailsElement).open = true;
  notify(message);
});

/** What was last read, for another try with other options. @type {object} */
let source = { text: "" };

/** @param {HTMLDialogElement} dialog */
export function openModal(dialog) {
  for (const other of document.querySelectorAll("dialog")) if (other !== dialog) other.close();
  if (dialog.open) return;
  if (dialog === openDialog) listGames();
  if (dialog === newDialog) offerChoices().catch((error) => notify(messageOf(error)));
  dialog.showModal();
  notify();
}

/** Shows the game, and only then closes the dialogs, so that a failure leaves all as it was.
 * @param {Game} next @param {"play" | "set"} [mode] */
async function enter(next, mode) {
  try {
    await show(next, mode);
  } catch (error) {
    notify(messageOf(error));
    return false;
  }
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  notify();
  byId("grid").focus({ preventScroll: true });
  return true;
}

/** A puzzle that was opened before goes on where it was left, unless its file brings other progress.
 * @param {Found} found */
export async function openFound(found, warning = "", isDraft = false) {
  const { entries, marks, warnings, reading } = found;
  const { givens, ...puzzle } = found.puzzle;
  const played = givens.map((given, index) =>
    tidied(given ? { given } : { digit: entries[index], centre: marks[index] }),
  );
  // A setter's own link often has the solution typed in. It waits behind Redo, where it spoils nothing.
  const isSpoilt = !reading && entries.length > 0 && entries.every(Boolean);
  const cells = isSpoilt ? played.map(({ given }) => tidied({ given })) : played;
  const hasProgress = cells.some((cell) => cell.digit || cell.centre);
  const isSamePuzzle = (/** @type {Game} */ saved) =>
    !saved.is_draft &&
    isSame([saved.puzzle, givensOf(saved)], [puzzle, givens]) &&
    (!hasProgress || isSame(saved.cells, cells));
  const earlier = isDraft ? undefined : savedGames().find(isSamePuzzle);
  const next = earlier ?? newGame(puzzle, cells, isDraft);
  if (isSpoilt && !earlier) next.redo.push({ cells: { ...played } });
  if (reading && !earlier) store("reading", next.id, reading);
  if (!(await enter(next, !earlier && found.needs_mending ? "set" : undefined))) return;
  const resumed = earlier?.undo.length ? "You have played this puzzle before, so it goes on from there" : "";
  const hidden = isSpoilt && !earlier ? "The file has every cell filled in. Redo shows those entries" : "";
  const remarks = [warning, ...warnings, resumed, hidden].filter(Boolean);
  if (remarks.length) notify(remarks.map(capitalised).join(". "));
}

/** Opens what a job finds, or offers a choice among several. Resolves to whether it found any.
 * @param {(onLine: (line: Answer) => void) => Promise<Answer | null>} run */
export async function openFrom(run) {
  /** @type {Found[]} */
  const all = [];
  const answer = await run((line) => line.found && all.push(line.found));
  if (!answer || !all.length) return false;
  const itemOf = (/** @type {Found} */ found, /** @type {number} */ at) =>
    make(
      "li",
      {},
      button(`${at + 1}. ${found.puzzle.title || found.place}`, () => openFound(found), { className: "item" }),
    );
  byId("found").replaceChildren(...(all.length > 1 ? all.map(itemOf) : []));
  if (all.length === 1 || !game) await openFound(all[0], answer.warning);
  if (all.length > 1) {
    openModal(openDialog);
    byId("found").querySelector("button")?.focus();
    notify(answer.warning);
  }
  return true;
}

/** @param {object} next a text or a file */
async function read(next) {
  source = next;
  openModal(openDialog);
  const { text, ...options } = valuesOf(openForm);
  // Options that stayed would make another puzzle of the next input.
  if (await openFrom((onLine) => reading.run("Reading", "read", { ...options, ...source }, onLine))) openForm.reset();
}

/** @param {string} text */
function readText(text) {
  /** @type {HTMLTextAreaElement} */ (openForm.elements.namedItem("text")).value = text;
  return read({ text });
}

/** @param {File} file */
function readFile(file) {
  if (file.size > MAX_MEGABYTES * 2 ** 20)
    return notify(`“${file.name}” is over the page's limit of ${MAX_MEGABYTES} MB`);
  const reader = new FileReader();
  reader.onload = () => read({ name: file.name, file: String(reader.result).split(",").slice(1).at(-1) ?? "" });
  reader.onerror = () => notify(`“${file.name}” cannot be read`);
  reader.readAsDataURL(file);
}

/** Text for a field is left to that field. @param {Event} event @param {DataTransfer | null} data */
function receive(event, data) {
  const [file, text] = [data?.files[0], data?.getData("text/plain") || data?.getData("text/uri-list")];
  // A spreadsheet's cells come both as text and as a picture of them.
  const isText = text && (!file || text.includes("\t"));
  if (isText ? isTyping(event) : !file) return;
  event.preventDefault();
  if (isText) readText(text);
  else if (file) readFile(file);
}

function listGames() {
  const items = savedGames().map((saved) => {
    const name = saved.puzzle.title || (saved.is_draft ? "Draft" : "Sudoku");
    const filled = saved.cells.filter((cell) => cell.given || cell.digit).length;
    const when = new Date(saved.updated).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const state = saved.is_draft ? "draft" : `${filled} of ${saved.cells.length}`;
    const remove = () => {
      if (!confirm(`Delete “${name}” for good?`)) return;
      for (const shelf of /** @type {const} */ (["game", "seconds", "reading"])) forget(shelf, saved.id);
      listGames();
    };
    return make(
      "li",
      {},
      button(name, () => enter(loadGame(saved.id) ?? saved), { className: "item" }),
      make("span", { className: "tag" }, `${state} · ${when}`),
      button("×", remove, { ariaLabel: `Delete ${name}`, className: "close", disabled: saved.id === game?.id }),
    );
  });
  byId("games").replaceChildren(...items);
}

async function offerChoices() {
  if (byId("layouts").hasChildNodes()) return;
  const { kinds = [], grades = [], layouts = [] } = await ask("choices");
  const [kind, mixed, grade] = generateForm.querySelectorAll("select");
  kind.replaceChildren(...kinds.map((name) => new Option(name)));
  mixed.append(...kinds.slice(1).flatMap((name) => (layouts.includes(name) ? [] : new Option(name))));
  grade.replaceChildren(...grades.map((name) => new Option(name)));
  byId("layouts").replaceChildren(...["4x4", "6x6", "9x9", "16x16", ...layouts].map((name) => new Option(name)));
}

onSubmit(openForm, () => readText(valuesOf(openForm).text));
onSubmit(generateForm, () => {
  const { kind, mixed, grade, size } = valuesOf(generateForm);
  const order = { kind: mixed ? `${kind}+${mixed}` : kind, grade, size: Number(size) };
  openFrom((onLine) => making.run("Making a puzzle", "generate", order, onLine));
});
onSubmit(blankForm, async () => {
  const found = (await making.run("Making a grid", "blank", valuesOf(blankForm)))?.found;
  if (found) openFound(found, "", true);
});
byId("read-again").onclick = () => read(source);
byId("choose-file").onclick = () => picker.click();
picker.onchange = () => {
  if (picker.files?.length) readFile(picker.files[0]);
  picker.value = "";
};
openDialog.addEventListener("close", () => openDialog.open || reading.cancel());
newDialog.addEventListener("close", () => making.cancel());
addEventListener("paste", (event) => receive(event, event.clipboardData));
addEventListener("drop", (event) => receive(event, event.dataTransfer));
addEventListener("dragover", (event) => event.preventDefault());
