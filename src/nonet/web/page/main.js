// Starts the page, and keeps the game and the mode in its address, where a reload finds them.

// Modules hear of a change in the order of these imports: the grid first.
import "./grid.js";
import "./keys.js";
import "./help.js";
import "./verdict.js";
import "./about.js";
import "./save.js";
import { button, byId, notify, typed } from "./dom.js";
import { game, mode, on, setMode, show } from "./game.js";
import { openFrom, openModal } from "./open.js";
import { loadGame, savedGames } from "./saved.js";
import { ask, messageOf } from "./server.js";

const FIRST_PUZZLE = { kind: "classic", grade: "easy", size: 9 };

/** The game in the address; or the command's puzzle; or the latest game; or a new one. */
async function start() {
  const [id, wantedMode] = location.hash.slice(1).split("/");
  const addressed = loadGame(id);
  if (addressed) await show(addressed, wantedMode === "set" ? "set" : "play");
  else if (!(await openFrom((onLine) => ask("start", {}, onLine)))) {
    const [latest] = savedGames();
    await (latest ? show(latest) : openFrom((onLine) => ask("generate", FIRST_PUZZLE, onLine)));
  }
  if (id && !addressed) notify("That game is not stored in this browser, or needs a newer nonet.");
  byId("grid").focus({ preventScroll: true });
}

function showMode() {
  document.body.dataset.mode = mode;
  for (const main of document.querySelectorAll("main")) main.hidden = false;
  for (const each of ["play", "set"]) byId(`to-${each}`).ariaPressed = String(each === mode);
  const address = `#${game.id}${mode === "set" ? "/set" : ""}`;
  if (location.hash !== address) history.replaceState(null, "", address);
}

for (const each of /** @type {const} */ (["play", "set"])) {
  byId(`to-${each}`).onclick = () => {
    if (game) setMode(each);
    byId("grid").focus({ preventScroll: true });
  };
}
for (const opener of document.querySelectorAll("button")) {
  const { opens } = opener.dataset;
  if (opens) opener.onclick = () => (game || opens !== "save-dialog") && openModal(typed(opens, HTMLDialogElement));
}
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.append(button("×", () => dialog.close(), { ariaLabel: "Close", className: "close" }));
  dialog.addEventListener("close", () => dialog.contains(byId("notice")) && notify());
}
byId("dismiss").onclick = byId("grid").onclick = () => notify();

on("change", showMode);
const startOrExplain = () => start().catch((error) => notify(messageOf(error)));
addEventListener("hashchange", startOrExplain);
startOrExplain();
