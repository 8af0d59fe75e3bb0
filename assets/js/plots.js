// Plotly draws the axes and handles zooming; the marks go on a canvas above.
import { make } from "./dom.js";
import { lacksShapes, loadShapes } from "./maps.js";
import { paintMarks } from "./marks.js";
import { fitted } from "./ordinary.js";
import { refreshTip } from "./pointer.js";
import { actions, session, zooms } from "./session.js";

const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  doubleClick: false,
  showTips: false,
  showAxisDragHandles: false,
  showAxisRangeEntryBoxes: false,
};
const FONT_PIXELS = 12,
  TICK_PIXELS = 11;
const SMALLEST_PLOT = 40; // pixels; a hidden or collapsed plot is not drawn
const resizing = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const { width, height } = target.look ?? {};
    if (target.isConnected && (width !== target.clientWidth || height !== target.clientHeight))
      restyle(target);
  }
});
const plots = new Set();

function setZoom(name, ranges) {
  const all = Object.entries({ ...zooms(), [name]: ranges }).filter(([, each]) => each);
  session.change({ zoom: all.map(([key, each]) => `${key}:${each}`).join(";") || null });
  plots.forEach(draw);
}

// The axes as zoomed. A zoom that misses the plot, left over from a larger graph, is ignored.
function zoomed({ xaxis, yaxis, meta }) {
  const [x0, x1, y0, y1] = zooms()[meta.zoom] ?? [],
    y = meta.mirrored ? [x1, x0] : [y0, y1];
  if (x1 === undefined || Math.min(x0, x1) >= Math.max(...xaxis.range)) return [xaxis, yaxis];
  return [{ ...xaxis, range: [x0, x1] }, y[0] === undefined ? yaxis : { ...yaxis, range: y }];
}

// The Plotly layout of a figure's axes, at the size and in the colours of its card.
function axesLayout(figure, /** @type {Look} */ { width, height, scale, ink, grid, family }) {
  const [xaxis, { scaleanchor, ...yaxis }] = zoomed(figure.layout),
    { margin, meta } = figure.layout;
  let [l, r, t, b] = ["l", "r", "t", "b"].map((side) => Math.round(margin[side] * scale));
  if (scaleanchor) {
    // The margins grow until x and y have one scale. Plotly would change the ranges instead.
    const span = ({ range }) => Math.abs(range[1] - range[0]);
    const unit = Math.min((width - l - r) / span(xaxis), (height - t - b) / span(yaxis));
    const across = Math.round((width - l - r - unit * span(xaxis)) / 2);
    const down = Math.round((height - t - b - unit * span(yaxis)) / 2);
    [l, r, t, b] = [l + across, r + across, t + down, b + down];
  }
  // Python says how much room each of its ticks needs; see `_tick_room` in figures/marks.py.
  const fitting = ({ tickvals, ticktext, range }, pixels, needs) => {
    if (!needs.length) return {};
    const room = pixels / Math.abs(range[1] - range[0]) / (TICK_PIXELS * scale);
    const fits = (_, tick) => needs[tick] <= room;
    return { tickvals: tickvals.filter(fits), ticktext: ticktext.filter(fits), tickangle: 0 };
  };
  const styled = (axis, pixels, needs) => ({
    gridcolor: grid,
    zerolinecolor: grid,
    exponentformat: "SI",
    minexponent: 4,
    ticklabelstandoff: Math.round(2 * scale),
    ...axis,
    ...fitting(axis, pixels, needs),
    title: { ...axis.title, font: { size: FONT_PIXELS * scale }, standoff: 8 * scale },
  });
  return {
    width,
    height,
    margin: { l, r, t, b, autoexpand: false },
    xaxis: styled(xaxis, width - l - r, meta.tick_room.xaxis),
    yaxis: styled(yaxis, height - t - b, meta.tick_room.yaxis),
    font: { family, size: TICK_PIXELS * scale, color: ink },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    dragmode: meta.zoom ? "zoom" : false,
    hovermode: false,
  };
}

function toPixels({ type, range: [low, high] }, from, to) {
  const slope = (to - from) / (high - low);
  if (type !== "log") return (value) => from + (value - low) * slope;
  return (value) => from + (Math.log10(Math.max(value, 1e-300)) - low) * slope;
}

// Reads a plot's size and colours from the style sheet, and draws it again.
function restyle(plot) {
  const style = getComputedStyle(plot);
  plot.look = /** @satisfies {Look} */ ({
    width: plot.clientWidth,
    height: plot.clientHeight,
    scale: parseFloat(style.fontSize) / FONT_PIXELS,
    ink: style.color,
    grid: style.borderTopColor,
    family: style.fontFamily,
  });
  draw(plot);
}
export const restyleAll = () => plots.forEach(restyle);

function draw(/** @type {Part} */ plot) {
  const { figure, look } = plot,
    axes = plot.querySelector("div"),
    canvas = plot.querySelector(":scope > canvas");
  if (!look || look.width < SMALLEST_PLOT || look.height < SMALLEST_PLOT) return;
  if (!figure) {
    plot.axesKey &&= "";
    canvas.width = 0;
    return void Plotly.react(axes, {
      ...fitted(plot.ordinary, look),
      config: { ...CONFIG, doubleClick: "reset+autosize" },
    });
  }
  if (lacksShapes(figure)) return void loadShapes().then(() => draw(plot));
  const layout = axesLayout(figure, look),
    key = JSON.stringify(layout);
  // Plotly is slow, so it is called only when the axes change.
  if (key !== plot.axesKey) {
    Plotly.react(axes, [], JSON.parse(key), CONFIG);
    if (plot.axesKey === undefined) axes.on("plotly_relayout", (edit) => zoomTo(plot, edit));
    plot.axesKey = key;
  }
  const { l, r, t, b } = layout.margin,
    { width, height, scale, ink, family } = look;
  plot.view = {
    X: toPixels(layout.xaxis, l, width - r),
    Y: toPixels(layout.yaxis, height - b, t),
    box: [l, t, width - l - r, height - t - b],
    xRange: layout.xaxis.range,
    font: `${FONT_PIXELS * scale}px ${family}`,
    scale,
    ink,
  };
  const ratio = devicePixelRatio,
    ctx = canvas.getContext("2d");
  const [wide, high] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== wide || canvas.height !== high)
    Object.assign(canvas, { width: wide, height: high });
  ctx.reset();
  ctx.scale(ratio, ratio);
  ctx.rect(...plot.view.box);
  ctx.clip();
  paintMarks(ctx, figure.data, plot.view);
  refreshTip();
  plot.closest(".panel").querySelector(".unzoom").hidden = !(figure.layout.meta.zoom in zooms());
}

// Puts a zoom that was dragged into the settings. While ranks are unmixed, it chooses their band.
function zoomTo(plot, edit) {
  if (!plot.figure || !Object.keys(edit).some((key) => key.includes("range"))) return;
  const { xaxis, yaxis } = plot.firstChild.layout,
    { meta } = plot.figure.layout;
  const xAlone = meta.mirrored || yaxis.fixedrange;
  const ranges = [...xaxis.range, ...(xAlone ? [] : yaxis.range)];
  plot.axesKey = "";
  if (meta.band) {
    const { last: lastRank = 0, rank: selected = 0 } = session.shown ?? {};
    const first = Math.max(0, Math.ceil(ranges[0])),
      last = Math.min(lastRank, Math.floor(ranges[1]));
    const rank = Math.max(first, Math.min(last, selected));
    if (first < last) session.change({ unmix: `${first}-${last}`, rank: String(rank), flip: null });
    return draw(plot);
  }
  setZoom(
    meta.zoom,
    ranges.map((end) => Number(end.toPrecision(8))),
  );
}

export function showPlot(plot, figure, ordinary) {
  Object.assign(plot, { figure, ordinary }, ordinary && { view: null });
  if (plots.has(plot)) return draw(plot);
  plot.append(make("div"), make("canvas"));
  plots.add(plot);
  restyle(plot);
  resizing.observe(plot);
}

export function releaseRemovedPlots() {
  for (const plot of plots) {
    if (plot.isConnected) continue;
    resizing.unobserve(plot);
    Plotly.purge(plot.firstChild);
    plots.delete(plot);
  }
}

actions.resetZoom = (element) => {
  const plot = element?.closest(".panel").querySelector(".plot");
  if (plot) setZoom(plot.figure.layout.meta.zoom, null);
};
