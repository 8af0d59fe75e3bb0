// Paints outlines, such as counties. Filling 3,000 paths takes several frames, so each size of map
// is rasterized once, into the number of the shape at each pixel, and colouring is then a look-up.
import { picture, scratchCanvas, shaded } from "./colours.js";
import { session } from "./session.js";

const KEPT_RASTERS = 12;
const rasters = new Map();
/** Each shape is a list of rings, and each ring is [x, y, x, y, ...]. @type {number[][][]} */
let shapes = [];

export async function loadShapes() {
  if (!shapes.length) shapes = await session.feed.outlines();
}
export const lacksShapes = (figure) =>
  !shapes.length && figure.data.some((trace) => trace.meta.shapes);

// The part of the plot that a trace's shapes cover, in device pixels, and how they map into it.
function frameOf({ placed: [dx, dy, size], extent }, { X, Y, box }) {
  const ratio = devicePixelRatio,
    unit = ratio * size * (X(1) - X(0));
  const [x, y] = [X(dx), Y(dy)].map((at) => Math.round(ratio * at));
  const [left, top] = [
    Math.max(x, Math.floor(ratio * box[0])),
    Math.max(y, Math.floor(ratio * box[1])),
  ];
  const width = Math.ceil(Math.min(x + unit * extent[0], ratio * (box[0] + box[2])) - left);
  const height = Math.ceil(Math.min(y + unit * extent[1], ratio * (box[1] + box[3])) - top);
  return {
    left,
    top,
    width: Math.max(1, width),
    height: Math.max(1, height),
    unit,
    x: x - left,
    y: y - top,
  };
}

// Makes a raster once, and keeps those that were used last.
function kept(key, make) {
  const raster = rasters.get(key) ?? make();
  rasters.delete(key);
  rasters.set(key, raster);
  if (rasters.size > KEPT_RASTERS) rasters.delete(rasters.keys().next().value);
  return raster;
}
const keyOf = ({ width, height, unit, x, y }, chosen) =>
  [width, height, unit.toFixed(4), x, y, chosen].join();

// For each pixel, the index in `chosen` of the shape that covers it, or -1. The shapes are filled
// row by row here, because a canvas would blend the indices of neighbours along their edges.
function numbered(frame, chosen) {
  return kept(keyOf(frame, chosen), () => {
    const { width, height, unit, x, y } = frame,
      raster = new Int16Array(width * height).fill(-1);
    const specks = [];
    chosen.forEach((shape, place) => {
      const crossings = new Map(); // for each row of pixels, where the outline crosses it
      let filled = 0;
      for (const ring of shapes[shape]) {
        for (let i = 2; i < ring.length; i += 2) {
          const [ax, ay] = [x + unit * ring[i - 2], y + unit * ring[i - 1] - 0.5];
          const [bx, by] = [x + unit * ring[i], y + unit * ring[i + 1] - 0.5];
          const end = Math.min(height, Math.max(ay, by));
          for (let row = Math.max(0, Math.ceil(Math.min(ay, by))); row < end; row++) {
            if (!crossings.has(row)) crossings.set(row, []);
            crossings.get(row).push(ax + ((row - ay) * (bx - ax)) / (by - ay));
          }
        }
      }
      for (const [row, along] of crossings) {
        const ends = along
          .sort((a, b) => a - b)
          .map((at) => Math.max(0, Math.min(width, Math.round(at))));
        for (let i = 1; i < ends.length; i += 2) {
          raster.fill(place, row * width + ends[i - 1], row * width + ends[i]);
          filled += ends[i] - ends[i - 1];
        }
      }
      const [px, py] = shapes[shape][0];
      if (!filled) specks.push([place, Math.floor(x + unit * px), Math.floor(y + unit * py)]);
    });
    // A shape smaller than a pixel still gets one.
    for (const [place, column, row] of specks) {
      if (column >= 0 && column < width && row >= 0 && row < height)
        raster[row * width + column] = place;
    }
    return raster;
  });
}

// A picture of the outlines of the chosen shapes.
function stroked(frame, chosen, { color, width }, scale) {
  return kept(keyOf(frame, [color, width * scale, ...chosen]), () => {
    const ctx = scratchCanvas(frame.width, frame.height);
    ctx.setTransform(frame.unit, 0, 0, frame.unit, frame.x, frame.y);
    Object.assign(ctx, {
      strokeStyle: color,
      lineJoin: "round",
      lineWidth: (width * scale * devicePixelRatio) / frame.unit,
    });
    for (const ring of [...chosen].flatMap((shape) => shapes[shape])) {
      ctx.beginPath();
      for (let i = 0; i < ring.length; i += 2) ctx.lineTo(ring[i], ring[i + 1]);
      ctx.stroke();
    }
    return ctx.canvas.transferToImageBitmap();
  });
}

export function paintShapes(ctx, { meta, marker, line }, view) {
  const frame = frameOf(meta, view);
  ctx.resetTransform();
  if (line)
    return ctx.drawImage(stroked(frame, meta.shapes, line, view.scale), frame.left, frame.top);
  const colours = shaded(marker.color, marker.cmin, marker.cmax, marker.colorscale);
  const raster = numbered(frame, meta.shapes),
    pixels = new Uint32Array(raster.length);
  for (let i = 0; i < raster.length; i++) if (raster[i] >= 0) pixels[i] = colours[raster[i]];
  ctx.drawImage(picture(pixels, frame.width), frame.left, frame.top);
}

// The index of the shape at a pixel, or -1.
export function shapeAt({ meta }, view, px, py) {
  const frame = frameOf(meta, view);
  const [column, row] = [px * devicePixelRatio - frame.left, py * devicePixelRatio - frame.top].map(
    Math.floor,
  );
  return column >= 0 && column < frame.width
    ? (numbered(frame, meta.shapes)[row * frame.width + column] ?? -1)
    : -1;
}
