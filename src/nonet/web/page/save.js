// Saving the puzzle as a link or a file.

import { byId, make, notify, typed } from "./dom.js";
import { game, puzzleQuestion } from "./game.js";
import { Work } from "./server.js";

const dialog = typed("save-dialog", HTMLDialogElement);
const link = typed("link", HTMLInputElement);
const work = new Work("save-work");

/** @param {string} to */
async function written(to) {
  byId("link-row").hidden = true;
  notify();
  const answer = await work.run("Writing", "save", { ...puzzleQuestion(), to });
  if (answer?.warning) notify(answer.warning);
  return answer;
}

/** @param {string} to */
async function showLink(to) {
  const text = (await written(to))?.text;
  if (!text) return;
  link.value = text;
  byId("link-row").hidden = false;
  byId("copy-link").textContent = "Copy";
  link.focus();
  link.select();
}

/** @param {string} to */
async function download(to) {
  const answer = await written(to);
  if (!answer) return;
  const content = answer.text ?? Uint8Array.from(atob(answer.base64 ?? ""), (byte) => byte.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: `${game.puzzle.title.slice(0, 80) || "sudoku"}.${to}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

for (const button of dialog.querySelectorAll("button")) {
  const { link, file } = button.dataset;
  if (link) button.onclick = () => showLink(link);
  if (file) button.onclick = () => download(file);
}
byId("copy-link").onclick = async () => {
  await navigator.clipboard.writeText(link.value);
  byId("copy-link").textContent = "Copied";
};
dialog.addEventListener("close", () => {
  work.cancel();
  byId("link-row").hidden = true;
});
