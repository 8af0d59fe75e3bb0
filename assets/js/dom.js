// Small helpers for the document.

// A headline or caption shrinks in steps, down to this share of its type size.
const SMALLEST_TEXT = 0.55,
  SHRINK_STEP = 0.05;
const SPILL_PIXELS = 2; // letters may reach this far beyond their line without being cut

/** An element that only some views have. @type {(id: string) => Part | null} */
export const findById = (id) => document.getElementById(id);

/** An element that the page must have. @type {(id: string) => Part} */
export function byId(id) {
  const element = findById(id);
  if (!element) throw new Error(`The page has no element with the id ${id}.`);
  return element;
}
/** @type {Listen} */
export const listen = document.addEventListener.bind(document);
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// A browser that blocks third-party cookies denies storage to a frame in a notebook's page.
export const storage = (() => {
  try {
    return localStorage;
  } catch {
    const items = new Map();
    return {
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, text) => items.set(key, text),
    };
  }
})();

export function setText(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}

// A headline or caption that is too long for its box shrinks. A box that grew would jolt the plots.
export function setFittedText(element, text) {
  if (!element) return;
  setText(element, text);
  element.style.fontSize = "";
  const spills = () =>
    element.scrollWidth > element.clientWidth ||
    element.scrollHeight > element.clientHeight + SPILL_PIXELS;
  if (!spills()) return;
  const size = parseFloat(getComputedStyle(element).fontSize);
  for (let share = 1 - SHRINK_STEP; share >= SMALLEST_TEXT && spills(); share -= SHRINK_STEP)
    element.style.fontSize = `${share * size}px`;
}
addEventListener("resize", () => {
  for (const element of document.querySelectorAll("#headline, #caption"))
    setFittedText(element, element.textContent);
});
