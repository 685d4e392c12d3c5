// What is noticed without being asked for: clashes, the finish, and the time played.

import { byId, notify, sentence } from "./dom.js";
import { game, mode, on, progressQuestion } from "./game.js";
import { flag } from "./grid.js";
import { load, store } from "./saved.js";
import { ask, messageOf } from "./server.js";

const ENDINGS = {
  solved: "Solved!",
  wrong: "The grid is full, but it is not the solution.",
  unconfirmed: "Full, and no applied rule is broken. nonet cannot judge the parts that are not applied.",
};

let [isAsking, isStale, isFinished] = [false, false, false];

/** Quick typing leaves one question under way and one waiting, however many keys it has. */
async function judge() {
  isStale = true;
  if (isAsking) return;
  isAsking = true;
  while (isStale) {
    isStale = false;
    const question = progressQuestion();
    if (mode === "set") question.entries.fill(0);
    const answer = await ask("judge", question).catch((error) => notify(messageOf(error)));
    if (!isStale) report(answer ?? {});
  }
  isAsking = false;
}

/** @param {Answer} answer */
function report({ clashes = [], ending }) {
  flag(
    "clash",
    clashes.flatMap((clash) => clash.cells),
  );
  isFinished = ending === "solved" || ending === "unconfirmed";
  const status = byId("ending");
  const text = ending ? ENDINGS[ending] : clashes.length ? sentence(`clash: ${clashes[0].text}`) : "";
  if (status.textContent !== text) status.textContent = text;
  status.title = text;
  status.dataset.tone = ending === "solved" ? "good" : isFinished ? "" : "bad";
  byId("board").classList.toggle("is-solved", ending === "solved" && mode === "play");
}

export function showTime() {
  const time = new Date(1000 * (load("seconds", game.id) ?? 0)).toISOString();
  byId("timer").textContent = time.slice(11, 19).replace(/^00:0?|^0/, "");
}

// Only the tab in use counts, so that two tabs do not count twice.
setInterval(() => {
  if (!game) return;
  const isPlaying = mode === "play" && !isFinished && document.hasFocus() && !document.querySelector("dialog[open]");
  if (isPlaying) store("seconds", game.id, (load("seconds", game.id) ?? 0) + 1);
  showTime();
}, 1000);

on("game", showTime);
on("change", judge);
