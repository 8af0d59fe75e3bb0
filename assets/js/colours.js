// Colour scales, as CSS colours and as pixels.

const palettes = new Map();

// 256 colours of a scale, as CSS and as pixels.
function palette(scale) {
  const key = JSON.stringify(scale);
  if (!palettes.has(key)) {
    const strip = new OffscreenCanvas(256, 1).getContext("2d");
    const ramp = (strip.fillStyle = strip.createLinearGradient(0, 0, 256, 0));
    for (const [at, colour] of scale) ramp.addColorStop(at, colour);
    strip.fillRect(0, 0, 256, 1);
    const bytes = strip.getImageData(0, 0, 256, 1).data;
    const css = Array.from({ length: 256 }, (_, i) => {
      const [r, g, b, a] = bytes.subarray(4 * i, 4 * i + 4);
      return a > 3 ? `rgba(${r},${g},${b},${a / 255})` : null;
    });
    palettes.set(key, { css, pixels: new Uint32Array(bytes.buffer) });
  }
  return palettes.get(key);
}
const shade = (value, low, high) =>
  Math.max(0, Math.min(255, Math.floor((256 * (value - low)) / (high - low))));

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

export function picture(pixels, width) {
  const image = new ImageData(new Uint8ClampedArray(pixels.buffer), width);
  const ctx = new OffscreenCanvas(width, image.height).getContext("2d");
  ctx.putImageData(image, 0, 0);
  return ctx.canvas;
}
