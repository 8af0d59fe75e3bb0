// Hovering, clicking and dragging on the plots.
import { byId, findById, listen } from "./dom.js";
import { asTyped, markAt } from "./marks.js";
import { unpacked } from "./query.js";
import { actions, session, zooms } from "./session.js";

const DOUBLE_CLICK_MS = 280;
const CLICK_PIXELS = 8; // Plotly starts a zoom beyond this
const REST_MS = 40; // a node's name is asked for once the pointer has stood still this long
const TIP_OFFSET = { right: 14, above: 10, edge: 8 }; // pixels from the pointer, and from the window's edge
let pointing = 0; // counts the pointer's moves, so that a late answer for an earlier one is dropped
let clickTimer; // runs while a click waits to see whether it is a double click
let pressed = null; // the plot under the last press, with that event
let dragged = null; // the plot in which a setting is being dragged
let hovering = null; // the last move over a plot
let due = false; // whether the tip is about to be refreshed

function inside(plot, event) {
  const { left, top } = plot.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

// What the mark under the pointer says, and what a click on it changes.
async function meaning(plot, event, stillWanted = async () => true) {
  if (!plot?.view) return null;
  const [px, py] = inside(plot, event),
    [left, top, width, height] = plot.view.box;
  if (px < left || px > left + width || py < top || py > top + height) return null;
  const mark = markAt(plot.figure, plot.view, px, py);
  if (!mark) return null;
  const {
    trace: { meta, customdata, hovertext, y, marker },
    index,
  } = mark;
  const pinned = plot.parentNode.dataset.panel.startsWith("pinned-");
  if (meta.node) {
    if (!(await stillWanted())) return null;
    const query = pinned ? unpacked(session.state.pin) : session.state;
    const { text, patch, rounded } = await session.feed.node(query, customdata[index]);
    const value = Number((marker.colorscale ? marker.color : y)[index].toPrecision(3));
    return {
      text: marker.symbol || rounded ? text : `${text}: ${value}`,
      patch: pinned ? null : patch,
    };
  }
  const values = [customdata?.[index]].flat();
  const settings = meta.sets?.map((name, i) => [name, values[i]?.toString() ?? null]);
  const patch = settings && !pinned ? { flip: null, ...Object.fromEntries(settings) } : null;
  return { text: asTyped(hovertext?.[index] ?? ""), patch };
}

// Sets the figure's `drag` setting, such as the size of the cut, to the x under the pointer.
function drag(event) {
  const [px] = inside(dragged, event),
    {
      box: [left, , width],
      xRange: [low, high],
    } = dragged.view;
  const {
      figure: { layout },
    } = dragged,
    along = Math.max(0, Math.min(1, (px - left) / width));
  const x = low + along * (high - low);
  session.change({
    [layout.meta.drag]: String(Math.max(1, Math.round(layout.xaxis.type === "log" ? 10 ** x : x))),
  });
}

// A click is worked out from the press and the release, because Plotly swallows the browser's own
// click event on some screens.
listen("pointerdown", (event) => {
  const plot = event.target.closest?.(".plot");
  if (!plot || event.button) return;
  /** @type {HTMLElement} */ (document.activeElement)?.blur(); // applies typed text, and frees the keys
  pressed = plot.figure && { plot, event };
  if (!plot.figure?.layout.meta.drag) return;
  dragged = plot;
  drag(event);
});
listen("pointerup", ({ clientX, clientY }) => {
  const { plot, event } = pressed ?? {};
  if (plot && Math.hypot(clientX - event.clientX, clientY - event.clientY) < CLICK_PIXELS)
    click(plot, event);
});
for (const type of ["pointerup", "pointercancel"]) listen(type, () => (pressed = dragged = null));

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
  const plot = event.buttons ? null : target?.closest?.(".plot"),
    mine = ++pointing;
  hovering = plot && event;
  const rested = () =>
    new Promise((answer) => setTimeout(() => answer(mine === pointing), REST_MS));
  const found = await meaning(plot, event, rested).catch(() => null),
    tip = findById("tip");
  if (mine !== pointing || !tip) return;
  if (plot)
    plot.dataset.cursor = plot.figure?.layout.meta.drag ? "drag" : found?.patch ? "pick" : "";
  tip.hidden = !found?.text;
  if (!found?.text) return;
  tip.textContent = found.text;
  tip.style.left = `${Math.min(event.clientX + TIP_OFFSET.right, innerWidth - tip.offsetWidth - TIP_OFFSET.edge)}px`;
  tip.style.top = `${Math.max(0, event.clientY - tip.offsetHeight - TIP_OFFSET.above)}px`;
}

// In a zoomed plot a click waits, since a second one would reset the zoom.
function click(plot, event) {
  const pick = async () => {
    clickTimer = null;
    const found = await meaning(plot, event).catch(() => null);
    if (found?.patch) session.change(found.patch);
  };
  if (!(plot.figure.layout.meta.zoom in zooms())) return pick();
  if (!clickTimer) return void (clickTimer = setTimeout(pick, DOUBLE_CLICK_MS));
  clickTimer = void clearTimeout(clickTimer);
  actions.resetZoom(plot);
}
