// Paints a figure's marks on a canvas, and finds the one under the pointer.
// `view` maps data to pixels: { X, Y, scale, ink, font }.
"use strict";
(() => {
  const lens = (window.eigenlens ??= { actions: {} });
  const ARRAYS = { u1: Uint8Array, i1: Int8Array, i4: Int32Array, f4: Float32Array };
  const DASHES = { solid: [], dot: [2, 3], dash: [6, 4] };
  const REACH = 14; // pixels
  const palettes = new Map();
  let shapes = null;

  lens.bytes = (base64) =>
    Uint8Array.fromBase64?.(base64) ?? Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));

  lens.typedArray = ({ dtype, shape, step }, buffer) => {
    const stored = new ARRAYS[dtype](buffer);
    const array = step ? new Float32Array(stored).map((level) => level * step) : stored;
    return Object.assign(array, { columns: Number(shape?.split(",")[1]) });
  };

  // Turns base64 arrays into typed arrays, in place.
  lens.decode = (value) => {
    if (value === null || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
    if ("bdata" in value) return lens.typedArray(value, lens.bytes(value.bdata).buffer);
    for (const key in value) value[key] = lens.decode(value[key]);
    return value;
  };

  lens.asTyped = (text) =>
    text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

  lens.loadShapes = async () => {
    shapes ??= (await lens.feed.outlines()).map((rings) => {
      const path = new Path2D();
      for (const ring of rings) {
        path.moveTo(ring[0], ring[1]);
        for (let i = 2; i < ring.length; i += 2) path.lineTo(ring[i], ring[i + 1]);
      }
      return path;
    });
  };
  lens.lacksShapes = (figure) => !shapes && figure.data.some((trace) => trace.meta.shapes);

  // 256 colours of a scale, as CSS and as pixels.
  function palette(scale) {
    const key = JSON.stringify(scale);
    if (!palettes.has(key)) {
      const strip = new OffscreenCanvas(256, 1).getContext("2d");
      strip.fillStyle = strip.createLinearGradient(0, 0, 256, 0);
      for (const [at, colour] of scale) strip.fillStyle.addColorStop(at, colour);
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

  function colourAt({ color, cmin, cmax, colorscale }) {
    if (!colorscale) return () => color;
    const { css } = palette(colorscale);
    return (i) => css[shade(color[i], cmin, cmax)];
  }

  function dots(ctx, { x, y, marker }, { X, Y, scale }) {
    const size = marker.size * scale, radius = size / 2, colour = colourAt(marker);
    ctx.lineWidth = (marker.line?.width ?? 1) * scale;
    for (let i = 0, last; i < x.length; i++) {
      if (!colour(i)) continue;
      if (colour(i) !== last) ctx.fillStyle = ctx.strokeStyle = last = colour(i);
      if (marker.size <= 3) {
        ctx.fillRect(X(x[i]) - radius, Y(y[i]) - radius, size, size); // far quicker than a disc
        continue;
      }
      ctx.beginPath();
      ctx.arc(X(x[i]), Y(y[i]), radius, 0, 7);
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

  function words(ctx, { x, y, text, textposition, textfont }, { X, Y, scale, ink, font }) {
    const [upright, side] = textposition.split(" ");
    const gap = 3 * scale;
    ctx.font = font;
    ctx.fillStyle = textfont?.color ?? ink;
    ctx.textAlign = { left: "right", right: "left", center: "center" }[side];
    ctx.textBaseline = { top: "bottom", bottom: "top", middle: "middle" }[upright];
    const dx = { left: -gap, right: gap }[side] ?? 0, dy = { top: -gap, bottom: gap }[upright] ?? 0;
    text.forEach((each, i) => ctx.fillText(lens.asTyped(each), X(x[i]) + dx, Y(y[i]) + dy));
  }

  function cellBox({ z, x0, y0, dx, dy }, { X, Y }) {
    const rows = z.length / z.columns, left = X(x0 - dx / 2), top = Y(y0 - dy / 2);
    const width = X(x0 + (z.columns - 0.5) * dx) - left, height = Y(y0 + (rows - 0.5) * dy) - top;
    return { rows, left, top, width, height };
  }

  function cells(ctx, trace, view) {
    const { z, zmin, zmax } = trace, { rows, left, top, width, height } = cellBox(trace, view);
    const image = new ImageData(z.columns, rows), { pixels } = palette(trace.colorscale);
    const target = new Uint32Array(image.data.buffer);
    for (let i = 0; i < z.length; i++) target[i] = pixels[shade(z[i], zmin, zmax)] ?? 0;
    const tile = new OffscreenCanvas(z.columns, rows);
    tile.getContext("2d").putImageData(image, 0, 0);
    ctx.imageSmoothingEnabled = Math.abs(width) < 2 * z.columns;
    ctx.transform(width, 0, 0, height, left, top);
    ctx.drawImage(tile, 0, 0, 1, 1);
  }

  function placeShapes({ placed: [dx, dy, size] }, { X, Y }) {
    return new DOMMatrix([size * (X(1) - X(0)), 0, 0, size * (Y(1) - Y(0)), X(dx), Y(dy)]);
  }

  function outlines(ctx, { meta, marker, line }, view) {
    const { a, d, e, f } = placeShapes(meta, view), colour = marker && colourAt(marker);
    ctx.transform(a, 0, 0, d, e, f);
    if (line) Object.assign(ctx, { strokeStyle: line.color, lineWidth: (line.width * view.scale) / a });
    meta.shapes.forEach((shape, i) => {
      if (line) return ctx.stroke(shapes[shape]);
      if (!colour(i)) return;
      ctx.fillStyle = colour(i);
      ctx.fill(shapes[shape], "evenodd");
    });
  }

  const PAINTERS = { markers: dots, lines: line, text: words, bar: bars, heatmap: cells };

  lens.paintMarks = (ctx, traces, view) => {
    for (const trace of traces) {
      ctx.save();
      (trace.meta.shapes ? outlines : PAINTERS[trace.mode ?? trace.type])(ctx, trace, view);
      ctx.restore();
    }
  };

  // The index of the cell or shape at a pixel, or -1.
  function areaAt(trace, view, px, py) {
    if (trace.meta.shapes) {
      const probe = new OffscreenCanvas(1, 1).getContext("2d");
      const { x, y } = placeShapes(trace.meta, view).inverse().transformPoint({ x: px, y: py });
      return trace.meta.shapes.findIndex((shape) => probe.isPointInPath(shapes[shape], x, y, "evenodd"));
    }
    const { rows, left, top, width, height } = cellBox(trace, view);
    const across = (px - left) / width, down = (py - top) / height;
    if (across < 0 || across >= 1 || down < 0 || down >= 1) return -1;
    return Math.floor(down * rows) * trace.z.columns + Math.floor(across * trace.z.columns);
  }

  // The mark under the pointer that has something to say: { trace, index }, or null.
  lens.markAt = ({ data, layout }, view, px, py) => {
    const { nearest } = layout.meta;
    let best = null, least = nearest ? Infinity : REACH * view.scale;
    for (const trace of data.filter((each) => each.customdata || each.hovertext)) {
      if (trace.meta.shapes || trace.z) {
        const index = areaAt(trace, view, px, py);
        if (index >= 0) return { trace, index };
        continue;
      }
      for (let index = 0; index < trace.x.length; index++) {
        let dy = view.Y(trace.y[index]) - py;
        if (nearest === "x") dy /= 50;
        else if (trace.type === "bar") dy = Math.max(0, dy);
        const distance = Math.hypot(view.X(trace.x[index]) - px, dy);
        // Later marks lie on top, and a ring is meant to be hit.
        if (distance - (trace.marker?.symbol ? 2 : 0) <= least) [best, least] = [{ trace, index }, distance];
      }
    }
    return best;
  };
})();
