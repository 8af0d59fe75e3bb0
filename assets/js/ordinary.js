// Fits an ordinary Plotly figure to its card, and to the theme.

// Plotly's titles are markup. A parsed document runs and fetches nothing.
const textOf = (markup = "") =>
  new DOMParser().parseFromString(markup.replaceAll("<br>", " "), "text/html").body.textContent;
export const headingOf = ({ layout: { title } }) => ({
  title: textOf(title.text),
  note: textOf(title.subtitle?.text),
});

export function fitted(figure, /** @type {Look} */ { width, height, scale, ink, grid, family }) {
  const {
    layout: { title, template = {}, ...layout },
    ...rest
  } = structuredClone(figure);
  // The colours of Plotly's default template give way to the page's. Those that an author chose stay.
  const clear = "rgba(0,0,0,0)",
    themed = !layout.paper_bgcolor && template.layout?.plot_bgcolor === "#E5ECF6";
  const swaps = new Map(
    themed
      ? [
          ["#2a3f5f", ink],
          ["#E5ECF6", clear],
          ["#EBF0F8", clear],
          ["#C8D4E3", grid],
          ["white", grid],
        ]
      : [],
  );
  const own = JSON.parse(JSON.stringify(template), (_, value) => swaps.get(value) ?? value);
  const margin = { l: 30 * scale, r: 20 * scale, t: 28 * scale, b: 30 * scale };
  own.layout = {
    ...own.layout,
    margin,
    font: { ...own.layout?.font, family, size: 11 * scale },
    ...(themed && { paper_bgcolor: clear }),
  };
  if (themed)
    own.layout.hoverlabel = { ...own.layout.hoverlabel, bgcolor: grid, font: { color: ink } };
  // With one `uirevision`, a zoom or a turned camera outlasts new frames.
  return { ...rest, layout: { uirevision: true, ...layout, template: own, width, height } };
}
