// Small helpers for the document.

const SMALLEST_TEXT = 0.55;

/** @type {(id: string) => Part} */
export const byId = (id) => document.getElementById(id);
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

// A headline or caption too long for its line shrinks, since a line that grew would jolt the plots.
export function setFittedText(element, text) {
  if (!element) return;
  setText(element, text);
  element.style.fontSize = "";
  const spills = () =>
    element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight + 2;
  if (!spills()) return;
  const size = parseFloat(getComputedStyle(element).fontSize);
  for (let share = 0.95; share >= SMALLEST_TEXT && spills(); share -= 0.05)
    element.style.fontSize = `${share * size}px`;
}
addEventListener("resize", () => {
  for (const element of document.querySelectorAll("#headline, #caption"))
    setFittedText(element, element.textContent);
});
