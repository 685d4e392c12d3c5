// What stands beside the grid: the rules in words, the parts that are not applied, and a picture that was read.

import { button, byId, capitalised, make, notify, onSubmit, typed, valuesOf } from "./dom.js";
import { editRules, game, mode, on, puzzleQuestion, setAppliedOnly, setMode, view } from "./game.js";
import { cellName, flag } from "./grid.js";
import { offered, optionOf, valueFields } from "./kinds.js";
import { forget, load } from "./saved.js";
import { Work } from "./server.js";

const VERDICTS = ["no solution", "one solution", "many solutions"];
const appliedOnly = typed("applied-only", HTMLInputElement);
const work = new Work("parts-work");

function showTexts() {
  const { title, author, rules_text } = game.puzzle;
  const prose = new Set([rules_text, ...view.unapplied.map((parts) => parts.prose ?? "")].map((text) => text.trim()));
  prose.delete(view.description.trim());
  byId("title").textContent = title || (game.is_draft ? "Draft" : "Sudoku");
  document.title = `${byId("title").textContent} · nonet`;
  byId("author").textContent = author && `By ${author}`;
  const text = [...prose].filter(Boolean).join("\n\n");
  if (byId("prose").textContent !== text) typed("applied", HTMLDetailsElement).open = !text;
  byId("prose").textContent = text;
  appliedOnly.checked = game.applied_only;
}

async function showRules() {
  byId("description").replaceChildren(...view.description.split(/\n+/).map((text) => make("p", {}, text)));
  byId("unapplied").hidden = !view.unapplied.length;
  const shown = view;
  const kinds = view.unapplied.some((parts) => parts.is_drawn) ? (await offered()).ruleKinds : [];
  const onCells = kinds.filter((kind) => kind.groups.length);
  if (shown === view)
    byId("parts").replaceChildren(...view.unapplied.map((parts, number) => partsItem(parts, number, onCells)));
}

/** @param {UnappliedParts} parts @param {number} number @param {RuleKind[]} kinds */
function partsItem(parts, number, kinds) {
  const swatches = parts.colours.map((colour) => {
    const swatch = make("span", { className: "swatch", title: colour });
    swatch.style.backgroundColor = colour;
    return swatch;
  });
  const name = parts.prose === null ? capitalised(parts.name) : "The rules in prose";
  const dropping = parts.prose === null ? "No rule: remove" : "They add no rule";
  const drop = button(dropping, () => settle({ parts: number }), { ariaLabel: `${dropping} (${name})` });
  const form = make("form", { className: "fields" }, drop);
  if (parts.is_drawn) {
    const menu = make(
      "select",
      { ariaLabel: `Meaning of ${parts.name}` },
      new Option("These are…", ""),
      ...kinds.map(optionOf),
    );
    const values = make("div", { className: "fields" });
    menu.onchange = () => {
      const kind = kinds.find((each) => each.id === menu.value);
      const apply = make("button", { className: "primary" }, "Apply the meaning");
      values.replaceChildren(
        ...(kind ? [make("p", { className: "note" }, kind.summary), ...valueFields(kind), apply] : []),
      );
    };
    form.prepend(menu);
    form.append(values);
    onSubmit(form, () => settle({ parts: number, kind: menu.value, values: valuesOf(form) }));
  }
  const item = make("li", {}, make("p", {}, ...swatches, name), form);
  for (const type of ["pointerenter", "focusin"]) item.addEventListener(type, () => flag("look", parts.cells));
  for (const type of ["pointerleave", "focusout"]) item.addEventListener(type, () => flag("look"));
  return item;
}

/** A wrong guess at a meaning usually shows in the number of solutions, so a player is told that. @param {object} edit */
async function settle(edit) {
  if (!(await editRules(edit, false))) return;
  byId("grid").focus({ preventScroll: true });
  if (mode === "set") return;
  const answer = await work.run("Solving", "analyse", { ...puzzleQuestion(), applied_only: true, is_brief: true });
  if (answer?.solutions === undefined) return;
  const stored = { true: ", the one that its file stores", false: ", but not the one that its file stores" };
  const remark = typeof answer.is_stored_solution === "boolean" ? stored[`${answer.is_stored_solution}`] : "";
  notify(`By the rules that are now applied, the puzzle has ${VERDICTS[answer.solutions]}${remark}.`);
}

function showReading() {
  const reading = load("reading", game.id);
  byId("reading").hidden = !reading;
  document.body.classList.toggle("has-picture", Boolean(reading));
  flag("doubtful", reading?.doubtful);
  if (!reading) return;
  typed("picture", HTMLImageElement).src = reading.picture;
  const doubts = reading.doubtful.length ? `Look closely at ${reading.doubtful.map(cellName).join(", ")}. ` : "";
  byId("reading-note").textContent = `${doubts}Mend givens under Set, and your own entries under Play.`;
}

byId("accept-reading").onclick = () => {
  forget("reading", game.id);
  showReading();
  setMode("play");
  byId("grid").focus();
};
appliedOnly.onchange = () => setAppliedOnly(appliedOnly.checked);

on("game", showReading);
on("view", showRules);
on("puzzle", () => work.cancel());
on("change", showTexts);
