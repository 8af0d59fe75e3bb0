// Hovering, clicking and dragging on the plots.
import { byId, listen } from "./dom.js";
import { asTyped, markAt } from "./marks.js";
import { unpacked } from "./query.js";
import { actions, session, zooms } from "./session.js";

const DOUBLE_CLICK_MS = 280;
let pointing = 0, clickTimer, dragged = null, hovering = null, due = false;

function inside(plot, event) {
  const { left, top } = plot.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

// What the mark under the pointer says, and what a click on it changes.
async function meaning(plot, event) {
  if (!plot?.view) return null;
  const [px, py] = inside(plot, event), [left, top, width, height] = plot.view.box;
  if (px < left || px > left + width || py < top || py > top + height) return null;
  const mark = markAt(plot.figure, plot.view, px, py);
  if (!mark) return null;
  const { trace: { meta, customdata, hovertext, y, marker }, index } = mark;
  const pinned = plot.parentNode.dataset.panel.startsWith("pinned-");
  if (meta.node) {
    const query = pinned ? unpacked(session.state.pin) : session.state;
    const { text, patch, rounded } = await session.feed.node(query, customdata[index]);
    const value = Number((marker.colorscale ? marker.color : y)[index].toPrecision(3));
    return { text: marker.symbol || rounded ? text : `${text}: ${value}`, patch: pinned ? null : patch };
  }
  const values = [customdata?.[index]].flat();
  const settings = meta.sets?.map((name, i) => [name, values[i]?.toString() ?? null]);
  const patch = settings && !pinned ? { flip: null, ...Object.fromEntries(settings) } : null;
  return { text: asTyped(hovertext?.[index] ?? ""), patch };
}

function drag(event) {
  const [px] = inside(dragged, event), { box: [left, , width], xRange: [low, high] } = dragged.view;
  const { figure: { layout } } = dragged, along = Math.max(0, Math.min(1, (px - left) / width));
  const x = low + along * (high - low);
  session.change({ [layout.meta.drag]: String(Math.max(1, Math.round(layout.xaxis.type === "log" ? 10 ** x : x))) });
}

listen("pointerdown", (event) => {
  const plot = event.target.closest?.(".plot");
  if (!plot?.figure?.layout.meta.drag || event.button) return;
  dragged = plot;
  drag(event);
});
for (const type of ["pointerup", "pointercancel"]) listen(type, () => (dragged = null));

listen("pointermove", (event) => {
  if (dragged) drag(event);
  showTip(event, event.target);
});

// What lies under a pointer at rest changes when the plots are painted again.
export function refreshTip() {
  if (!hovering || due) return;
  due = byId("tip").hidden = true;
  queueMicrotask(() => {
    due = false;
    showTip(hovering, document.elementFromPoint(hovering.clientX, hovering.clientY));
  });
}

async function showTip(event, target) {
  const plot = event.buttons ? null : target?.closest?.(".plot"), mine = ++pointing;
  hovering = plot && event;
  const found = await meaning(plot, event).catch(() => null), tip = byId("tip");
  if (mine !== pointing || !tip) return;
  if (plot) plot.dataset.cursor = plot.figure?.layout.meta.drag ? "drag" : found?.patch ? "pick" : "";
  tip.hidden = !found?.text;
  if (tip.hidden) return;
  tip.textContent = found.text;
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${Math.max(0, event.clientY - tip.offsetHeight - 10)}px`;
}

// Plotly swallows the browser's click and sends its own, which does not count double clicks.
listen("click", (event) => {
  const plot = event.target.closest?.(".plot");
  if (!plot?.figure) return;
  const pick = async () => {
    clickTimer = null;
    const found = await meaning(plot, event).catch(() => null);
    if (found?.patch) session.change(found.patch);
  };
  if (!(plot.figure.layout.meta.zoom in zooms())) return pick();
  if (!clickTimer) return void (clickTimer = setTimeout(pick, DOUBLE_CLICK_MS));
  clickTimer = void clearTimeout(clickTimer);
  actions.resetZoom(plot);
});
