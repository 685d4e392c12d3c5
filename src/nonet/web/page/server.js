// Asking the server. An answer is lines of JSON that arrive as they are found, and hanging up cancels the work.

import { button, byId, make, notify } from "./dom.js";

const UNREACHABLE = "nonet does not answer. Your work is saved; start “nonet web” again to go on.";
const MS_BEFORE_PROGRESS = 250;

/**
 * Resolves to all the fields of the answer, and rejects with the message for the user.
 * @param {string} job
 * @param {object} question
 * @param {(line: Answer) => void} onLine
 * @param {AbortSignal | null} signal
 */
export async function ask(job, question = {}, onLine = () => {}, signal = null) {
  /** @type {Answer} */
  const answer = {};
  for await (const line of linesOf(job, question, signal)) {
    signal?.throwIfAborted();
    if (line.error) throw new Error(line.error);
    if (line.warning) line.warning = [answer.warning, line.warning].filter(Boolean).join(". ");
    onLine(line);
    Object.assign(answer, line);
  }
  signal?.throwIfAborted();
  if (!answer.done) throw new Error(UNREACHABLE);
  return answer;
}

/** @param {string} job @param {object} question @param {AbortSignal | null} signal @returns {AsyncGenerator<Answer>} */
async function* linesOf(job, question, signal) {
  const headers = { "Content-Type": "application/json" };
  try {
    const response = await fetch(`api/${job}`, { method: "POST", headers, body: JSON.stringify(question), signal });
    if (!response.ok || !response.body) return yield { error: await response.text() };
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) yield JSON.parse(line);
    }
  } catch {
    yield { error: UNREACHABLE };
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** One job at a time: a new one cancels the old. A slow one shows what it is doing, and a button to stop it. */
export class Work {
  #controller = new AbortController();
  #place;
  #onFailure;

  /** @param {string} id where progress shows @param {(message: string) => void} onFailure */
  constructor(id, onFailure = notify) {
    this.#place = byId(id);
    this.#onFailure = onFailure;
  }

  cancel() {
    this.#controller.abort();
    this.#place.replaceChildren();
  }

  /**
   * Resolves to null if the job failed or was cancelled.
   * @param {string} doing @param {string} job @param {object} question @param {(line: Answer) => void} onLine
   */
  async run(doing, job, question, onLine = () => {}) {
    this.cancel();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    const [started, label] = [performance.now(), make("span")];
    const stop = button("Stop", () => {
      this.cancel();
      this.#onFailure("stopped");
    });
    const ticker = setInterval(() => {
      label.textContent = `${doing}… ${Math.floor((performance.now() - started) / 1000)} s`;
      if (!signal.aborted && !label.isConnected)
        this.#place.append(make("progress", { ariaLabel: "Working" }), label, stop);
    }, MS_BEFORE_PROGRESS);
    const follow = (/** @type {Answer} */ line) => {
      doing = line.doing ?? doing;
      onLine(line);
    };
    try {
      return await ask(job, question, follow, signal);
    } catch (error) {
      if (!signal.aborted) this.#onFailure(messageOf(error));
      return null;
    } finally {
      clearInterval(ticker);
      if (!signal.aborted) this.#place.replaceChildren();
    }
  }
}
