// Fills the cards of a frame's panels, and the other parts that travel as markup.
import { decode } from "./arrays.js";
import { make, setText } from "./dom.js";
import { asTyped } from "./marks.js";
import { headingOf } from "./ordinary.js";
import { releaseRemovedPlots, showPlot } from "./plots.js";

const USUAL_LEGEND_RANK = 1000; // as in Plotly

function showLegend(legend, traces) {
  const rankOf = (trace) => trace.legendrank ?? USUAL_LEGEND_RANK;
  const ordered = traces.toSorted((one, other) => rankOf(one) - rankOf(other));
  const keys = ordered.flatMap((trace) => {
    const { marker, line, meta, name, colorscale = marker?.colorscale } = trace;
    if (meta.ramp) {
      const stops = colorscale.map(([at, colour]) => `${colour} ${100 * at}%`);
      return [[meta.ramp[0], "ramp", `linear-gradient(to right, ${stops})`, meta.ramp[1]]];
    }
    const isBar = trace.type === "bar" && trace.x.length !== 0; // a bar trace with no bars only adds a key
    const shape = marker?.symbol ? "ring" : !isBar && (marker || trace.fill) ? "dot" : "stroke";
    return trace.showlegend ? [["", shape, (marker ?? line).color, asTyped(name)]] : [];
  });
  if (legend.key === (legend.key = JSON.stringify(keys))) return;
  legend.replaceChildren(
    ...keys.map(([before, className, paint, after]) => {
      const entry = make("span"),
        swatch = make("i", { className });
      swatch.style.setProperty("--paint", paint);
      entry.append(before, swatch, after);
      return entry;
    }),
  );
}

// Replaces markup, and keeps the keyboard on the element that had it.
export function setMarkup(element, markup) {
  if (!element || element.markup === markup) return false;
  const stops = () => [...element.querySelectorAll("button, input, select, summary")];
  const focused = stops().indexOf(document.activeElement);
  element.innerHTML = element.markup = markup;
  if (focused >= 0)
    stops()
      .at(Math.min(focused, stops().length - 1))
      ?.focus({ preventScroll: true });
  releaseRemovedPlots();
  return true;
}

// Scrolls a table, but not the page, to its selected row and the evidence beneath it.
function reveal(body) {
  const current = body.querySelector("[aria-current]");
  if (!current) return;
  const [row, end, box] = [current, body.querySelector(".evidence") ?? current, body].map((each) =>
    each.getBoundingClientRect(),
  );
  if (row.top >= box.top + row.height && end.bottom <= box.bottom) return;
  const room = Math.max(row.height, (box.height - end.bottom + row.top) / 2);
  body.scrollTop += row.top - box.top - room;
}

// A header wraps rather than cut its text. It then keeps that height, since a header that grew and
// shrank with its text would jolt the plot throughout a drag.
const headers = new ResizeObserver((entries) => {
  for (const { target, borderBoxSize } of entries) {
    if (!target.isConnected) headers.unobserve(target);
    else if (target instanceof HTMLElement)
      target.style.minHeight = `${borderBoxSize[0].blockSize}px`;
  }
});
addEventListener("resize", () => {
  for (const header of document.querySelectorAll(".panel > header")) header.style.minHeight = "";
});

export function showPanel(card, /** @type {Content} */ { figure, plotly, html, instead }) {
  const part = (selector) => card.querySelector(selector);
  part(".instead").hidden = !instead;
  setText(part(".instead"), instead ?? "");
  if (html !== undefined && setMarkup(part(".body"), html)) reveal(part(".body"));
  if (!figure && !plotly) return;
  if (!card.watched) headers.observe(part("header"));
  card.watched = true;
  const plot = part(".plot"),
    { title, note: remark, hint } = figure?.layout.meta ?? headingOf(plotly);
  const note = [remark, hint].filter(Boolean).join("; ");
  setText(part("h2"), title);
  setText(part(".note"), note);
  plot.ariaLabel = part("h2").title = [title, note].filter(Boolean).join(": ");
  showLegend(part(".legend"), decode(figure)?.data ?? []);
  showPlot(plot, figure, plotly);
}
