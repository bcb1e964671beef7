// Draws the data of an rlbook Chart live. Python has already chosen the ranges, the ticks and the
// places of the labels, so this looks just like the chart that is drawn when the book is built.

import { make } from "./elements.js";

const charts = new WeakMap(); // element -> LiveChart
let library;

/** Draw a chart in `element`, or update the one that is there. Resolves once it is handed over. */
export async function drawChart(element, data) {
  library ??= import("uplot");
  const { default: uPlot } = await library;
  if (!element.contains(charts.get(element)?.frame ?? null)) {
    charts.get(element)?.destroy();
    charts.set(element, new LiveChart(element, uPlot));
  }
  charts.get(element).show(data);
}

class LiveChart {
  constructor(element, uPlot) {
    this.uPlot = uPlot;
    this.frame = make("div", { className: "live-chart" });
    this.frame.setAttribute("role", "img");
    element.replaceChildren(this.frame);
    const redraw = () => {
      if (this.frame.isConnected) this.show(this.data);
    };
    this.resizes = new ResizeObserver(() => requestAnimationFrame(redraw));
    this.resizes.observe(this.frame);
    this.themes = new MutationObserver(redraw);
    this.themes.observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
    document.fonts.load(`13px ${getComputedStyle(this.frame).fontFamily}`).then(redraw, redraw);
  }

  destroy() {
    this.resizes.disconnect();
    this.themes.disconnect();
    this.plot?.destroy();
  }

  show(data) {
    this.data = data;
    this.style = getComputedStyle(this.frame);
    const names = data.labels.map((label) => label.text).join(", ");
    this.frame.ariaLabel = `Chart of ${data.y.label || "values"} by ${data.x.label || "position"}. ${names}`;
    const size = { width: this.frame.clientWidth || data.width, height: data.height };
    const shape = JSON.stringify([data.x.log, data.y.log, data.series.map((s) => s.kind)]);
    if (shape !== this.shape) {
      this.plot?.destroy();
      this.shape = shape;
      this.plot = new this.uPlot({ ...size, ...this.options() }, this.columns(), this.frame);
    }
    this.plot.batch(() => {
      this.plot.setSize(size);
      this.plot.setData(this.columns());
    });
  }

  columns() {
    const series = this.data.series.map(({ x, y }) => [x, y]);
    return [null, ...(series.length ? series : [[[], []]])];
  }

  colour(name) {
    return this.style.getPropertyValue(`--${name}`);
  }

  options() {
    const scale = (name) => ({
      time: false,
      distr: this.data[name].log ? 3 : 1,
      range: () => [this.data[name].low, this.data[name].high],
    });
    const series = this.data.series.map((_, index) => this.series(index));
    return {
      mode: 2, // each series brings its own x
      pxAlign: false,
      padding: [0, 1, 2, 3].map((side) => () => this.data.margins[side]),
      scales: { x: scale("x"), y: scale("y") },
      axes: [{ show: false }, { show: false }],
      legend: { show: false },
      cursor: { show: false },
      series: [{}, ...(series.length ? series : [{ facets: FACETS, paths: () => null }])],
      hooks: { drawAxes: [() => this.behind()], draw: [() => this.inFront()] },
    };
  }

  series(index) {
    const current = () => this.data.series[index];
    const colour = () => this.colour(current().colour);
    const { kind } = current();
    return {
      facets: FACETS,
      stroke: colour,
      fill: () => `color-mix(in srgb, ${colour()} ${FILLS[kind]}%, transparent)`,
      width: kind === "bars" ? 1.1 : 2,
      cap: "round",
      dash: kind === "dashed" ? [6, 6].map((length) => length * devicePixelRatio) : [],
      paths: () => this.paths(current()),
    };
  }

  /** A point of the data, in the canvas's own pixels. */
  at(x, y) {
    return [this.plot.valToPos(x, "x", true), this.plot.valToPos(y, "y", true)];
  }

  paths({ kind, x, y, band, bar_width: width }) {
    const [stroke, fill, clip] = [new Path2D(), new Path2D(), new Path2D()];
    const known = (i) => x[i] != null && y[i] != null;
    const { low: foot, log } = this.data.y;
    for (let i = 0; i < x.length; i++) {
      if (!known(i)) continue;
      const [across, up] = this.at(x[i], y[i]);
      if (kind === "bars") {
        const [left, floor] = this.at(x[i] - width / 2, log ? foot : 0);
        for (const path of y[i] ? [stroke, fill] : []) {
          path.rect(left, up, 2 * (across - left), floor - up);
        }
      } else if (kind === "dots" || x.length === 1) {
        const radius = (x.length < 60 ? 2.5 : 1) * devicePixelRatio;
        for (const path of [stroke, fill]) {
          path.moveTo(across + radius, up);
          path.arc(across, up, radius, 0, 2 * Math.PI);
        }
      } else stroke[known(i - 1) ? "lineTo" : "moveTo"](across, up);
    }
    if (band) {
      const edge = (ys) => x.flatMap((at, i) => (known(i) ? [this.at(at, ys[i] ?? foot)] : []));
      for (const point of [...edge(band[0]), ...edge(band[1]).reverse()]) fill.lineTo(...point);
    }
    const { left, top, width: wide, height } = this.plot.bbox;
    clip.rect(left, top, wide, height);
    return { stroke, fill, clip };
  }

  /** Hand `draw` a pen that works in CSS pixels, and the edges of the plotting area. */
  sketch(draw) {
    const { ctx, width, height } = this.plot;
    const [top, right, bottom, left] = this.data.margins;
    ctx.save();
    ctx.scale(ctx.canvas.width / width, ctx.canvas.height / height);
    Object.assign(ctx, { lineCap: "round", lineJoin: "round", textBaseline: "alphabetic" });
    const line = (path, colour, lineWidth, dash = []) => {
      Object.assign(ctx, { strokeStyle: this.colour(colour), lineWidth });
      ctx.setLineDash(dash);
      ctx.stroke(new Path2D(path));
    };
    const text = (words, x, y, colour, textAlign = "center") => {
      const font = `12.5px ${this.style.fontFamily}`;
      Object.assign(ctx, { font, textAlign, strokeStyle: this.colour("paper"), lineWidth: 3 });
      ctx.fillStyle = this.colour(colour);
      ctx.setLineDash([]);
      ctx.strokeText(words, x, y + 4.5);
      ctx.fillText(words, x, y + 4.5);
    };
    const across = (value) => left + this.plot.valToPos(value, "x");
    const level = (value) => top + this.plot.valToPos(value, "y");
    draw({ line, text, across, level, top, left, end: width - right, floor: height - bottom });
    ctx.restore();
  }

  behind() {
    const { x, y } = this.data;
    this.sketch(({ line, text, across, level, left, end, floor }) => {
      for (const [value, words] of y.ticks) {
        line(`M${left} ${level(value)}H${end}`, "rule", 0.7);
        text(words, left - 8, level(value), "pencil", "right");
      }
      for (const [value, words] of x.ticks) {
        line(`M${across(value)} ${floor}v5`, "pencil", 1.2);
        text(words, across(value), floor + 16, "pencil");
      }
      text(y.label, 1, 10, "ink", "left");
      text(x.label, (left + end) / 2, floor + 36, "ink");
    });
  }

  inFront() {
    this.sketch(({ line, text, across, level, top, left, end, floor }) => {
      const [wide, high] = [end - left, floor - top];
      for (const { axis, at, colour } of this.data.references) {
        if (at < this.data[axis].low || at > this.data[axis].high) continue;
        const path =
          axis === "x" ? `M${across(at)} ${top}v${high}` : `M${left} ${level(at)}h${wide}`;
        line(path, colour, 1.3, [4, 6]);
      }
      line(`M${left} ${top - 4}c2 ${high * 0.3} -2 ${high * 0.7} 0 ${high + 7}`, "ink", 1.3);
      line(`M${left - 3} ${floor}c${wide * 0.3} -2 ${wide * 0.7} 2 ${wide + 7} 0`, "ink", 1.3);
      for (const label of this.data.labels) {
        const hook = left + wide * label.x;
        if (label.leader) {
          const [shift, start, end] = label.leader;
          const leader = `M${hook + shift} ${floor - high * start}L${hook} ${floor - high * end}`;
          line(leader, label.colour, 0.7);
        }
        text(label.text, hook + label.shift, floor - high * label.y, label.colour);
      }
    });
  }
}

const FACETS = [{ scale: "x" }, { scale: "y" }];
const FILLS = { line: 15, dashed: 15, bars: 30, dots: 100 }; // opacity, in per cent
