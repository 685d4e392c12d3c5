// The kinds of rule that the library offers, and the fields for a kind's values.

import { capitalised, make, notify } from "./dom.js";
import { ask, messageOf } from "./server.js";

/** @type {Record<string, string>} */
const EXAMPLES = { numbers: "1 3 5", sets: "1 2 / 3 4" };
/** @type {Answer | undefined} */
let known;

/** Both lists are empty if the server cannot be asked. */
export async function offered() {
  known ??= (await ask("rule_kinds").catch((error) => notify(messageOf(error)))) ?? undefined;
  return { ruleKinds: known?.rule_kinds ?? [], clueKinds: known?.clue_kinds ?? [] };
}

/** @param {RuleKind} kind */
export function optionOf(kind) {
  return new Option(capitalised(kind.name), kind.id);
}

/** @param {RuleKind | undefined} kind @param {Record<string, string>} texts */
export function valueFields(kind, texts = {}) {
  return (kind?.values ?? []).map(({ name, notation, default: preset }) => {
    const label = capitalised(name.replaceAll("_", " "));
    if (notation === "switch") {
      const checked = (texts[name] ?? preset) === "yes";
      return make(
        "label",
        { className: "switch" },
        make("input", { type: "checkbox", name, value: "yes", checked }),
        label,
      );
    }
    const placeholder = preset === "" ? "optional" : (preset ?? EXAMPLES[notation] ?? "");
    const inputMode = notation === "number" ? "numeric" : "text";
    return make(
      "label",
      {},
      label,
      make("input", { name, value: texts[name] ?? "", placeholder, inputMode, autocomplete: "off" }),
    );
  });
}
