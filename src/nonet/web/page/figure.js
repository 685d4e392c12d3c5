// The library's picture of the puzzle, with the page's own cells laid over its grid.

import { byId } from "./dom.js";

const UNITS_A_CELL = 100;
const ROOM_FOR_LEGEND = 1.2;
const LARGEST_DOT = 17;
const [board, holder] = [byId("board"), byId("figure")];
let [plain, shown] = ["", ""];

/** The picture to come back to. It alone sets the width, so that the grid stays put under a hint.
 * @param {string} svg @param {number} rows */
export function setFigure(svg, rows) {
  plain = svg;
  showFigure();
  const { width, height } = /** @type {SVGSVGElement} */ (holder.firstElementChild).viewBox.baseVal;
  // There is always room for a line of legend, so that a setter's first line does not resize the grid.
  board.style.setProperty("--aspect", String(width / Math.max(height, (rows + ROOM_FOR_LEGEND) * UNITS_A_CELL)));
  const cornerOf = (/** @type {SVGTextElement} */ { x, y }) =>
    [x, y].map(({ baseVal }) => baseVal[0].value % UNITS_A_CELL);
  const isTotal = (/** @type {SVGTextElement} */ text) => cornerOf(text).every((place) => place > 1 && place < 35);
  board.classList.toggle("has-totals", [...holder.querySelectorAll("text")].some(isTotal));
}

/** @param {string} svg @param {boolean} hasDigits whether the picture takes the place of the page's digits */
export function showFigure(svg = plain, hasDigits = false) {
  board.classList.toggle("has-own-digits", hasDigits);
  if (svg === shown) return;
  shown = svg;
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  holder.replaceChildren(picture);
  const origin = picture.querySelector("g")?.transform.baseVal.consolidate()?.matrix;
  if (!(picture instanceof SVGSVGElement) || !origin) return;
  board.style.setProperty("--across", String(picture.viewBox.baseVal.width / UNITS_A_CELL));
  board.style.setProperty("--left", String(origin.e / UNITS_A_CELL));
  board.style.setProperty("--top", String(origin.f / UNITS_A_CELL));
  markDots(picture);
}

/** The dark theme inverts the picture. A white dot must not turn black, as that is another rule. @param {SVGSVGElement} picture */
function markDots(picture) {
  const labels = [...picture.querySelectorAll("text")];
  for (const dot of picture.querySelectorAll("circle[stroke]")) {
    const fill = dot.getAttribute("fill") ?? "";
    const [isWhite, isBlack] = [/^#(fff|ffffff)f*$/.test(fill), /^#(000f?|([0-2].){3}(ff)?)$/.test(fill)];
    if (!(dot instanceof SVGCircleElement) || dot.r.baseVal.value > LARGEST_DOT || !(isWhite || isBlack)) continue;
    dot.classList.add(isWhite ? "stays-light" : "stays-dark");
    const isOnDot = (/** @type {SVGTextElement} */ { x, y }) =>
      Math.hypot(x.baseVal[0].value - dot.cx.baseVal.value, y.baseVal[0].value - dot.cy.baseVal.value) < LARGEST_DOT;
    labels.find(isOnDot)?.classList.add(isWhite ? "stays-dark" : "stays-light");
  }
}
