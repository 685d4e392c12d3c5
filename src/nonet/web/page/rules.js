// A setter's rules: the form that places or changes one, and the list of those in the puzzle.

import { button, byId, capitalised, make, onSubmit, typed, valuesOf } from "./dom.js";
import { change, editRules, game, mode, on, view } from "./game.js";
import { flag } from "./grid.js";
import { offered, optionOf, valueFields } from "./kinds.js";
import { select, selected, selectMany } from "./selection.js";

const form = typed("rule-form", HTMLFormElement);
const search = typed("rule-search", HTMLInputElement);
const menu = typed("rule-kind", HTMLSelectElement);
const boxes = typed("boxes", HTMLInputElement);

/** @type {RuleKind[]} */
let kinds = [];
/** Of a rule that takes several groups of cells, those before the selected one. @type {number[][]} */
let groups = [];
/** The place in the list of the rule that is being changed. @type {number | null} */
let changing = null;

function chosenKind() {
  return kinds.find((kind) => kind.id === menu.value);
}

/** Those with the words in their name come first, and the shortest name first among them. */
function filterKinds() {
  const words = search.value
    .toLowerCase()
    .split(/[\s-]+/)
    .filter(Boolean);
  const has = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
  const byName = kinds.filter((kind) => has(`${kind.name} ${kind.id}`));
  if (words.length) byName.sort((first, second) => first.name.length - second.name.length);
  const bySummary = kinds.filter((kind) => has(`${kind.name} ${kind.summary}`));
  menu.replaceChildren(...[...new Set([...byName, ...bySummary])].map(optionOf));
  menu.value = words.length ? (menu.options[0]?.value ?? "") : "Cage";
  showKind();
}

/** @param {Record<string, string>} texts */
function showKind(texts = {}) {
  groups = [];
  byId("rule-values").replaceChildren(...valueFields(chosenKind(), texts));
  showInstruction();
}

function showInstruction() {
  const kind = chosenKind();
  byId("rule-summary").textContent = kind ? `${kind.summary} ${instruction(kind)}` : "No rule has these words.";
  byId("next-group").hidden = !kind || !(kind.takes_many_groups || groups.length + 1 < kind.groups.length);
  byId("add-rule").textContent = changing === null ? "Add" : "Change";
  byId("cancel-change").hidden = changing === null && !groups.length;
  flag("grouped", groups.flat());
}

/** @param {RuleKind} kind */
function instruction(kind) {
  if (kind.id === "Jigsaw") return "Select the cells of one region; they leave their box or region.";
  if (kind.is_outside_clue)
    return "Select the cell next to the clue, and at a corner or on a diagonal the next one too.";
  if (kind.takes_many_groups) return `Select group ${groups.length + 1}.`;
  return kind.groups.length ? `Select the ${kind.groups[groups.length]}.` : "";
}

async function place() {
  const kind = chosenKind();
  const missing = kind?.values.find(({ name, default: preset }) => preset === null && !valuesOf(form)[name]);
  if (!kind) return;
  const isPlaced = await editRules({
    kind: kind.id,
    groups: [...groups, selected],
    values: valuesOf(form),
    rule: changing,
  });
  if (!isPlaced) return focusField(missing?.name ?? "");
  reset();
  selectMany(false);
  select([]);
  byId("grid").focus({ preventScroll: true });
}

/** @param {string} name */
function focusField(name) {
  const field = form.elements.namedItem(name);
  if (field instanceof HTMLElement) field.focus();
}

function reset() {
  changing = null;
  showKind();
}

/** @param {PlacedRule} rule @param {number} number */
function startChanging(rule, number) {
  if (!rule.kind || !rule.groups) return select(rule.cells);
  search.value = "";
  filterKinds();
  menu.value = rule.kind;
  // A jigsaw is changed by drawing a region over it.
  changing = rule.kind === "Jigsaw" ? null : number;
  showKind(rule.values);
  if (changing === null) return;
  groups = rule.groups.slice(0, -1);
  select(rule.groups.at(-1) ?? []);
  showInstruction();
  focusField(Object.keys(rule.values ?? {})[0] ?? "add-rule");
}

function listRules() {
  const items = view.rules.map((rule, number) => {
    const remove = async () => {
      if (await editRules({ rule: number })) byId("grid").focus({ preventScroll: true });
    };
    return make(
      "li",
      {},
      button(capitalised(rule.name), () => startChanging(rule, number), { className: "item" }),
      make("span", { className: "tag" }),
      button("×", remove, { ariaLabel: `Remove ${rule.name}`, className: "close" }),
    );
  });
  byId("rules").replaceChildren(...items);
  byId("boxes-label").hidden = view.has_boxes === null;
  boxes.checked = Boolean(view.has_boxes);
  if (changing !== null || groups.length) reset();
}

/** Shows which rules of a long list stand on the selected cell. */
function pointOutRules() {
  const list = byId("rules");
  for (const [number, item] of [...list.children].entries()) {
    item.classList.toggle("is-here", selected.length === 1 && Boolean(view.rules[number]?.cells.includes(selected[0])));
  }
  const first = list.querySelector(".is-here");
  if (first && changing === null)
    list.scrollTop += first.getBoundingClientRect().top - list.getBoundingClientRect().top;
}

/** Writes a word beside some rules of the list. @param {string} text @param {number[]} numbers */
export function tagRules(text, numbers = [...view.rules.keys()]) {
  const tags = byId("rules").querySelectorAll(".tag");
  for (const number of numbers) tags[number]?.replaceChildren(text);
}

onSubmit(form, place);
search.oninput = filterKinds;
search.onkeydown = (event) => {
  if (event.key === "ArrowDown") menu.focus();
  if (event.key !== "Enter" || !chosenKind()?.values.length) return;
  event.preventDefault();
  focusField(chosenKind()?.values[0].name ?? "");
};
menu.onchange = () => showKind();
menu.onkeydown = (event) => {
  if (event.key === "Enter") form.requestSubmit();
};
form.onkeydown = (event) => {
  if (event.key === "Escape") byId("grid").focus();
};
byId("cancel-change").onclick = reset;
byId("next-group").onclick = () => {
  if (selected.length) groups.push(selected);
  select([]);
  showInstruction();
};
boxes.onchange = async () => {
  if (!(await editRules({ boxes: boxes.checked }))) boxes.checked = !boxes.checked;
};

for (const name of /** @type {const} */ (["title", "author", "rules_text"])) {
  const field = /** @type {HTMLInputElement} */ (byId(`text-${name}`));
  field.onchange = () => change({ puzzle: { ...game.puzzle, [name]: field.value } });
  // A reload does not always end the typing in a field.
  addEventListener(
    "pagehide",
    () => game && document.activeElement === field && field.dispatchEvent(new Event("change")),
  );
  on("change", () => {
    field.value = game.puzzle[name];
  });
}

byId("grid").addEventListener("select", () => mode === "set" && pointOutRules());
on("view", listRules);
on("puzzle", async () => {
  if (mode === "play" && groups.length) reset();
  if (mode === "play" || kinds.length) return;
  kinds = (await offered()).ruleKinds;
  filterKinds();
});
