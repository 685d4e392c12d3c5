// Making and finding elements. Text only ever becomes a text node, so a title cannot become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} text @param {() => unknown} onclick @param {Partial<HTMLButtonElement>} properties */
export function button(text, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, text);
}

/** @param {string} id */
export function byId(id) {
  return typed(id, HTMLElement);
}

/**
 * @template {HTMLElement} Element
 * @param {string} id
 * @param {new () => Element} type
 */
export function typed(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`#${id} is no ${type.name}`);
  return element;
}

/** @param {HTMLFormElement} form */
export function valuesOf(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

/** @param {HTMLFormElement} form @param {() => unknown} action */
export function onSubmit(form, action) {
  form.onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

/** @param {Event} event */
export function isTyping({ target }) {
  return target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
}

/** Shows a message until the next change, or hides it. In a dialog it stands at the end. @param {string} text */
export function notify(text = "") {
  const notice = byId("notice");
  const parent = document.querySelector("dialog[open]") ?? document.body;
  if (notice.parentElement !== parent) parent.append(notice);
  notice.hidden = !text;
  byId("notice-text").textContent = sentence(text);
}

/** The library's messages are clauses. A cell's name and nonet's own stay in lower case. @param {string} text */
export function sentence(text) {
  return text.replace(/^(?!r\d|nonet)[a-z]+(?=[ ,:]|$)/, capitalised).replace(/[^.!?…]$/, "$&.");
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
