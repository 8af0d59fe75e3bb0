// Shows a frame's panels. Plotly draws the axes and handles zooming; the marks go on a canvas above.
"use strict";
(() => {
  const lens = (window.eigenlens ??= { actions: {} });
  const CONFIG = {
    displayModeBar: false,
    showSendToCloud: false,
    doubleClick: false,
    showTips: false,
    showAxisDragHandles: false,
    showAxisRangeEntryBoxes: false,
  };
  const FONT_PIXELS = 12;
  const SMALLEST_TEXT = 0.55;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const resizing = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (!target.isConnected) continue;
      const { width, height } = target.look ?? {};
      if (width !== target.clientWidth || height !== target.clientHeight) restyle(target);
    }
  });
  const plots = new Set();

  lens.zooms = () =>
    Object.fromEntries(
      (lens.state.zoom?.split(";") ?? []).map((part) => {
        const [name, numbers = ""] = part.split(":");
        return [name, numbers.split(",").map(Number)];
      }),
    );

  lens.setZoom = (name, ranges) => {
    const zooms = Object.entries({ ...lens.zooms(), [name]: ranges }).filter(([, each]) => each);
    lens.change({ zoom: zooms.map(([key, each]) => `${key}:${each}`).join(";") || null });
    plots.forEach(draw);
  };

  // The layout as zoomed. A zoom that misses the plot, left over from a larger graph, is ignored.
  const zoomed = ({ xaxis, yaxis, ...layout }) => {
    const [x0, x1, y0, y1] = lens.zooms()[layout.meta.zoom] ?? [];
    if (Math.min(x0, x1) >= Math.max(...xaxis.range)) return { ...layout, xaxis, yaxis };
    const y = layout.meta.mirrored ? [x1, x0] : [y0, y1];
    return {
      ...layout,
      xaxis: x1 === undefined ? xaxis : { ...xaxis, range: [x0, x1] },
      yaxis: y[0] === undefined ? yaxis : { ...yaxis, range: y },
    };
  };

  function axesLayout(figure, { width, height, scale, ink, grid, family }) {
    const { xaxis, yaxis: { scaleanchor, ...yaxis }, margin, meta } = zoomed(figure.layout);
    let [l, r, t, b] = ["l", "r", "t", "b"].map((side) => Math.round(margin[side] * scale));
    if (scaleanchor) {
      const span = ({ range }) => Math.abs(range[1] - range[0]);
      const unit = Math.min((width - l - r) / span(xaxis), (height - t - b) / span(yaxis));
      const across = Math.round((width - l - r - unit * span(xaxis)) / 2);
      const down = Math.round((height - t - b - unit * span(yaxis)) / 2);
      [l, r, t, b] = [l + across, r + across, t + down, b + down];
    }
    // Of ticks that Python chose, as many as there is room for.
    const spaced = ({ tickvals, ticktext, range }, pixels, level) => {
      if (!tickvals?.length) return {};
      const need = FONT_PIXELS * scale * (level ? 0.6 * (Math.max(...ticktext.map((text) => text.length)) + 1) : 1.2);
      const at = (value) => (pixels * value) / Math.abs(range[1] - range[0]);
      const kept = [];
      for (const [i, value] of tickvals.entries()) {
        if (!kept.length || Math.abs(at(value - tickvals[kept.at(-1)])) >= need) kept.push(i);
      }
      return { tickvals: kept.map((i) => tickvals[i]), ticktext: kept.map((i) => ticktext[i]), tickangle: 0 };
    };
    const styled = (axis, pixels, level) => ({
      gridcolor: grid,
      zerolinecolor: grid,
      exponentformat: "SI",
      minexponent: 4,
      ticklabelstandoff: Math.round(2 * scale),
      ...axis,
      ...(axis.type === "linear" && spaced(axis, pixels, level)),
      title: { ...axis.title, font: { size: FONT_PIXELS * scale }, standoff: 8 * scale },
    });
    return {
      width,
      height,
      margin: { l, r, t, b, autoexpand: false },
      xaxis: styled(xaxis, width - l - r, true),
      yaxis: styled(yaxis, height - t - b, false),
      font: { family, size: (FONT_PIXELS - 1) * scale, color: ink },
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

  function restyle(plot) {
    const style = getComputedStyle(plot);
    plot.look = {
      width: plot.clientWidth,
      height: plot.clientHeight,
      scale: parseFloat(style.fontSize) / FONT_PIXELS,
      ink: style.color,
      grid: style.borderTopColor,
      family: style.fontFamily,
    };
    draw(plot);
  }
  lens.restyle = () => plots.forEach(restyle);

  function draw(plot) {
    const { figure, look } = plot, [axes, canvas] = plot.children;
    if (!figure || look.width < 40 || look.height < 40) return;
    if (lens.lacksShapes(figure)) return void lens.loadShapes().then(() => draw(plot));
    const layout = axesLayout(figure, look), key = JSON.stringify(layout);
    if (key !== plot.axesKey) {
      Plotly.react(axes, [], JSON.parse(key), CONFIG);
      if (plot.axesKey === undefined) axes.on("plotly_relayout", (edit) => zoomTo(plot, edit));
      plot.axesKey = key;
    }
    const { l, r, t, b } = layout.margin, { width, height, scale, ink, family } = look;
    plot.view = {
      X: toPixels(layout.xaxis, l, width - r),
      Y: toPixels(layout.yaxis, height - b, t),
      box: [l, t, width - l - r, height - t - b],
      xRange: layout.xaxis.range,
      font: `${FONT_PIXELS * scale}px ${family}`,
      scale,
      ink,
    };
    const ratio = devicePixelRatio, ctx = canvas.getContext("2d");
    const [wide, high] = [Math.round(width * ratio), Math.round(height * ratio)];
    if (canvas.width !== wide || canvas.height !== high) Object.assign(canvas, { width: wide, height: high });
    ctx.reset();
    ctx.scale(ratio, ratio);
    ctx.rect(...plot.view.box);
    ctx.clip();
    lens.paintMarks(ctx, figure.data, plot.view);
    lens.refreshTip();
    plot.parentNode.querySelector(".unzoom").hidden = !(figure.layout.meta.zoom in lens.zooms());
  }

  function zoomTo(plot, edit) {
    if (!Object.keys(edit).some((key) => key.includes("range"))) return;
    const { xaxis, yaxis } = plot.firstChild.layout, { meta } = plot.figure.layout;
    const xAlone = meta.mirrored || yaxis.fixedrange;
    const ranges = [...xaxis.range, ...(xAlone ? [] : yaxis.range)];
    plot.axesKey = "";
    lens.setZoom(meta.zoom, ranges.map((end) => Number(end.toPrecision(8))));
  }

  function showLegend(legend, traces) {
    const keys = traces.flatMap((trace) => {
      const { marker, line, meta, name, colorscale = marker?.colorscale } = trace;
      if (meta.ramp) {
        const stops = colorscale.map(([at, colour]) => `${colour} ${100 * at}%`);
        return [[meta.ramp[0], "ramp", `linear-gradient(to right, ${stops})`, meta.ramp[1]]];
      }
      const shape = marker?.symbol ? "ring" : marker || trace.fill ? "dot" : "stroke";
      return trace.showlegend ? [["", shape, (marker ?? line).color, lens.asTyped(name)]] : [];
    });
    if (legend.key === (legend.key = JSON.stringify(keys))) return;
    legend.replaceChildren(
      ...keys.map(([before, className, paint, after]) => {
        const entry = make("span"), swatch = make("i", { className });
        swatch.style.setProperty("--paint", paint);
        entry.append(before, swatch, after);
        return entry;
      }),
    );
  }

  lens.setText = (element, text) => {
    if (element && element.textContent !== text) element.textContent = text;
  };

  // A headline or caption too long for its line shrinks, since a line that grew would jolt the plots.
  lens.setFittedText = (element, text) => {
    if (!element) return;
    lens.setText(element, text);
    element.style.fontSize = "";
    const spills = () => element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight + 2;
    if (!spills()) return;
    const size = parseFloat(getComputedStyle(element).fontSize);
    for (let share = 0.95; share >= SMALLEST_TEXT && spills(); share -= 0.05) element.style.fontSize = `${share * size}px`;
  };
  addEventListener("resize", () => {
    for (const element of document.querySelectorAll("#headline, #caption")) lens.setFittedText(element, element.textContent);
  });

  // Replaces markup, and keeps the keyboard on the element that had it.
  lens.setMarkup = (element, markup) => {
    if (!element || element.markup === markup) return false;
    const stops = () => [...element.querySelectorAll("button, input, select, summary")];
    const focused = stops().indexOf(document.activeElement);
    element.innerHTML = element.markup = markup;
    if (focused >= 0) stops().at(Math.min(focused, stops().length - 1))?.focus({ preventScroll: true });
    for (const plot of plots) {
      if (plot.isConnected) continue;
      resizing.unobserve(plot);
      Plotly.purge(plot.firstChild);
      plots.delete(plot);
    }
    return true;
  };

  // Scrolls a table, but not the page, to its selected row.
  function reveal(body) {
    const [row, box] = [body.querySelector("[aria-current]"), body].map((each) => each?.getBoundingClientRect());
    if (row && (row.top < box.top + row.height || row.bottom > box.bottom)) body.scrollTop += row.top - box.top - box.height / 3;
  }

  lens.showPanel = (card, { figure, html, instead }) => {
    const part = (selector) => card.querySelector(selector);
    part(".instead").hidden = !instead;
    lens.setText(part(".instead"), instead ?? "");
    if (html !== undefined && lens.setMarkup(part(".body"), html)) reveal(part(".body"));
    if (!figure) return;
    const plot = part(".plot"), { title, hint } = figure.layout.meta;
    const note = [figure.layout.meta.note, hint].filter(Boolean).join("; ");
    lens.setText(part("h2"), title);
    lens.setText(part(".note"), note);
    plot.ariaLabel = part("h2").title = [title, note].filter(Boolean).join(": ");
    plot.figure = lens.decode(figure);
    showLegend(part(".legend"), figure.data);
    if (plots.has(plot)) return draw(plot);
    plot.append(make("div"), make("canvas"));
    plots.add(plot);
    restyle(plot);
    resizing.observe(plot);
  };

  lens.actions.resetZoom = (element) =>
    lens.setZoom(element.closest(".panel").querySelector(".plot").figure.layout.meta.zoom, null);
})();
