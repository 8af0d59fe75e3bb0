// Colour scales, as CSS colours and as pixels.

const SHADES = 256;
const CLEAR_ALPHA = 3; // of 255; a fainter colour cannot be seen
const palettes = new Map();

// A canvas off the screen, and the means to draw on it.
export function scratchCanvas(width, height) {
  const ctx = new OffscreenCanvas(width, height).getContext("2d");
  if (!ctx) throw new Error("This browser cannot draw on a canvas.");
  return ctx;
}

// The shades of a colour scale, as CSS colours and as pixels. A clear shade has no CSS colour, so
// that marks which would not show are not painted.
function palette(scale) {
  const key = JSON.stringify(scale);
  if (!palettes.has(key)) {
    const strip = scratchCanvas(SHADES, 1);
    const ramp = (strip.fillStyle = strip.createLinearGradient(0, 0, SHADES, 0));
    for (const [at, colour] of scale) ramp.addColorStop(at, colour);
    strip.fillRect(0, 0, SHADES, 1);
    const bytes = strip.getImageData(0, 0, SHADES, 1).data;
    const css = Array.from({ length: SHADES }, (_, i) => {
      const [r, g, b, a] = bytes.subarray(4 * i, 4 * i + 4);
      return a > CLEAR_ALPHA ? `rgba(${r},${g},${b},${a / 255})` : null;
    });
    palettes.set(key, { css, pixels: new Uint32Array(bytes.buffer) });
  }
  return palettes.get(key);
}
const shade = (value, low, high) =>
  Math.max(0, Math.min(SHADES - 1, Math.floor((SHADES * (value - low)) / (high - low))));

// A function that gives the colour of each point of a marker.
export function colourAt({ color, cmin, cmax, colorscale }) {
  if (!colorscale) return () => color;
  const { css } = palette(colorscale);
  return (i) => css[shade(color[i], cmin, cmax)];
}

// Values as pixels of a colour scale; NaN is clear.
export function shaded(values, low, high, scale) {
  const { pixels } = palette(scale),
    shaded = new Uint32Array(values.length);
  for (let i = 0; i < values.length; i++) shaded[i] = pixels[shade(values[i], low, high)] ?? 0;
  return shaded;
}

// A canvas that holds these pixels, in rows of `width`.
export function picture(pixels, width) {
  const image = new ImageData(new Uint8ClampedArray(pixels.buffer), width);
  const ctx = scratchCanvas(width, image.height);
  ctx.putImageData(image, 0, 0);
  return ctx.canvas;
}
