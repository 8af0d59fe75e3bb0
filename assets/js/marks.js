// Paints a figure's marks on a canvas, and finds the one under the pointer.
import { colourAt, picture, shaded } from "./colours.js";
import { paintShapes, shapeAt } from "./maps.js";

const DASHES = { solid: [], dot: [2, 3], dash: [6, 4] };
const REACH = 14; // how many pixels from a mark the pointer still finds it
const TIE_BREAK = 0.02; // where marks are found by x alone, height counts this much
const RING_BONUS = 2; // pixels by which a ring counts as nearer than the dot that it marks
const SMALLEST_DISC = 3; // pixels; a dot of this size or less is painted as a square
const SMALLEST_WORDS = 0.8; // of the type size; a label that is still too wide is shortened

// Undoes the escaping that Python does for Plotly, which a canvas does not need.
export const asTyped = (text) =>
  text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

function dots(ctx, { x, y, marker }, { X, Y, scale }) {
  const size = marker.size * scale,
    radius = size / 2,
    colour = colourAt(marker);
  ctx.lineWidth = (marker.line?.width ?? 1) * scale;
  for (let i = 0, last; i < x.length; i++) {
    if (!colour(i)) continue;
    if (colour(i) !== last) ctx.fillStyle = ctx.strokeStyle = last = colour(i);
    if (marker.size <= SMALLEST_DISC) {
      ctx.fillRect(X(x[i]) - radius, Y(y[i]) - radius, size, size); // far quicker than a disc
      continue;
    }
    ctx.beginPath();
    ctx.arc(X(x[i]), Y(y[i]), radius, 0, 2 * Math.PI);
    marker.symbol ? ctx.stroke() : ctx.fill();
  }
}

function line(ctx, { x, y, line, fillcolor }, { X, Y, scale }) {
  ctx.strokeStyle = line.color;
  ctx.fillStyle = fillcolor ?? line.color;
  ctx.lineWidth = line.width * scale;
  ctx.lineJoin = "round";
  ctx.setLineDash(DASHES[line.dash].map((length) => length * scale));
  // Each stroke is its own path: one path of thousands of strokes is slow to rasterize.
  for (let i = 0; i < x.length; i++) {
    ctx.beginPath();
    for (; i < x.length && !Number.isNaN(x[i] + y[i]); i++) ctx.lineTo(X(x[i]), Y(y[i]));
    fillcolor ? ctx.fill() : ctx.stroke();
  }
}

function bars(ctx, { x, y, width, base, marker }, { X, Y, scale }) {
  const foot = Y(base);
  ctx.fillStyle = marker.color;
  for (let i = 0; i < x.length; i++) {
    const height = Y(base + y[i]) - foot;
    if (Math.abs(height) < 0.1) continue;
    const half = (width[i] ?? width) / 2;
    const wide = Math.max(scale, X(x[i] + half) - X(x[i] - half));
    ctx.fillRect(X(x[i]) - wide / 2, foot, wide, height);
  }
}

// The text, with its end left out if it is wider than `room`.
function shortened(ctx, text, room) {
  let shown = text;
  for (let end = text.length - 1; end > 0 && ctx.measureText(shown).width > room + 1; end--)
    shown = `${text.slice(0, end)}…`;
  return shown;
}

function words(ctx, { x, y, text, textposition, textfont, meta }, view) {
  const { X, Y, scale, ink, font, box } = view;
  const [upright, side] = textposition.split(" ");
  const gap = 3 * scale;
  ctx.font = font;
  const widest = Math.max(...text.map((each) => ctx.measureText(each).width));
  const stacked = x[1] === x[0] ? Math.abs(Y(y[1]) - Y(y[0])) / parseFloat(font) : 1;
  const room = meta.room ? X(meta.room) - X(0) : Infinity;
  const shrink = meta.room ? Math.min(1, stacked, Math.max(SMALLEST_WORDS, room / widest)) : 1;
  ctx.font = font.replace(/^[\d.]+/, (size) => size * shrink);
  ctx.fillStyle = textfont?.color ?? ink;
  ctx.textBaseline = { top: "bottom", bottom: "top", middle: "middle" }[upright];
  const dy = { top: -gap, bottom: gap }[upright] ?? 0,
    [leftEdge, rightEdge] = [box[0], box[0] + box[2]];
  text.forEach((each, i) => {
    const shown = shortened(ctx, asTyped(each), room),
      { width } = ctx.measureText(shown),
      anchor = X(x[i]);
    let start = anchor + { left: -width - gap, right: gap, center: -width / 2 }[side];
    // A label whose point is in view moves inwards, so that the plot's edge does not cut it.
    if (anchor >= leftEdge && anchor <= rightEdge)
      start = Math.max(leftEdge, Math.min(start, rightEdge - width));
    ctx.fillText(shown, start, Y(y[i]) + dy);
  });
}

// The rectangle of a heat map, in pixels.
function cellBox({ z, x0, y0, dx, dy }, { X, Y }) {
  const rows = z.length / z.columns,
    left = X(x0 - dx / 2),
    top = Y(y0 - dy / 2);
  const width = X(x0 + (z.columns - 0.5) * dx) - left,
    height = Y(y0 + (rows - 0.5) * dy) - top;
  return { rows, left, top, width, height };
}

function cells(ctx, trace, view) {
  const { z, zmin, zmax, colorscale } = trace,
    { left, top, width, height } = cellBox(trace, view);
  ctx.imageSmoothingEnabled = Math.abs(width) < 2 * z.columns;
  ctx.transform(width, 0, 0, height, left, top);
  ctx.drawImage(picture(shaded(z, zmin, zmax, colorscale), z.columns), 0, 0, 1, 1);
}

const PAINTERS = { markers: dots, lines: line, text: words, bar: bars, heatmap: cells };

/** @param {CanvasRenderingContext2D} ctx @param {Viewport} view */
export function paintMarks(ctx, traces, view) {
  for (const trace of traces) {
    ctx.save();
    (trace.meta.shapes ? paintShapes : PAINTERS[trace.mode ?? trace.type])(ctx, trace, view);
    ctx.restore();
  }
}

// The index of the cell at a pixel, or -1.
function cellAt(trace, view, px, py) {
  const { rows, left, top, width, height } = cellBox(trace, view);
  const across = (px - left) / width,
    down = (py - top) / height;
  if (across < 0 || across >= 1 || down < 0 || down >= 1) return -1;
  return Math.floor(down * rows) * trace.z.columns + Math.floor(across * trace.z.columns);
}

// The mark under the pointer that has something to say: { trace, index }, or null.
export function markAt({ data, layout }, view, px, py) {
  const { nearest } = layout.meta;
  let best = null,
    least = nearest ? Infinity : REACH * view.scale;
  for (const trace of data.filter((each) => each.customdata || each.hovertext)) {
    if (trace.meta.shapes || trace.z) {
      const index = (trace.z ? cellAt : shapeAt)(trace, view, px, py);
      if (index >= 0) return { trace, index };
      continue;
    }
    for (let index = 0; index < trace.x.length; index++) {
      let dy = view.Y(trace.y[index]) - py;
      if (nearest === "x") dy *= TIE_BREAK;
      else if (trace.type === "bar") dy = Math.max(0, dy);
      const distance = Math.hypot(view.X(trace.x[index]) - px, dy);
      // Of marks that are equally near, the later one wins, since it is painted on top.
      if (distance - (trace.marker?.symbol ? RING_BONUS : 0) <= least)
        [best, least] = [{ trace, index }, distance];
    }
  }
  return best;
}
