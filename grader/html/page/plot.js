const brief = (value) => (value < 1e4 ? figure(value) : value.toLocaleString("en-US", {notation: "compact"}));
const briefTimes = (factor) => `${brief(factor)}×`;

/** Round values from `low` to `high`, about evenly spread on a logarithmic axis. */
function roundTicks(low, high) {
  const decades = Math.log10(high / low);
  const steps = decades > 2.2  ? [1]
                : decades > 0.7 ? [1, 2, 5]
                : decades > 0.2 ? [1, 1.2, 1.5, 2, 3, 4, 6, 8]
                                : [1, 1.05, 1.1, 1.2, 1.3, 1.4, 1.5, 7, 8, 9, 9.5];
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power += Math.ceil(decades / 7)) {
    ticks.push(...steps.map((step) => step * 10 ** power));
  }
  return ticks.filter((tick) => tick >= low && tick <= high);
}

/** A chart with two logarithmic axes. Each is {low, high, title} and perhaps {ticks, format}. */
class Plot {
  constructor(description, across, up) {
    const [left, right, top, bottom] = [62, 496, 10, 214];
    const scale = (axis, from, to) => (value) =>
      from + ((to - from) * Math.log(value / axis.low)) / Math.log(axis.high / axis.low);
    this.x = scale(across, left, right);
    this.y = scale(up, bottom, top);
    this.node = shape("svg", {viewBox: "0 0 520 254", role: "img", "aria-label": description});

    const text = (x, y, anchor, words, more) =>
      shape("text", {x, y, "text-anchor": anchor, ...more}, words);
    for (const tick of across.ticks ?? roundTicks(across.low, across.high)) {
      const x = this.x(tick);
      this.node.append(shape("line", {class: "grid", x1: x, x2: x, y1: top, y2: bottom}),
                       text(x, bottom + 16, "middle", (across.format ?? brief)(tick)));
    }
    for (const tick of roundTicks(up.low, up.high)) {
      const y = this.y(tick);
      this.node.append(shape("line", {class: "grid", x1: left, x2: right, y1: y, y2: y}),
                       text(left - 6, y + 4, "end", (up.format ?? brief)(tick)));
    }
    this.node.append(text((left + right) / 2, 249, "middle", across.title),
                     text(-(top + bottom) / 2, 10, "middle", up.title, {transform: "rotate(-90)"}));
  }

  curve(points, classes) {
    const path = points.map(([x, y]) => `${this.x(x).toFixed(1)},${this.y(y).toFixed(1)}`);
    this.node.append(shape("polyline", {class: `curve ${classes}`, points: path.join(" ")}));
  }

  dot([x, y], tint, tooltip, r = 5.5) {
    this.node.append(shape("circle", {class: `dot ${tint}`, cx: this.x(x), cy: this.y(y), r},
                           shape("title", {}, tooltip)));
  }

  /** Beside a point and `drop` pixels lower; on its right, unless the edge is too near. */
  label([x, y], tint, words, drop, toLeft = this.x(x) + 8 * words.length > 510) {
    toLeft &&= this.x(x) - 8 * words.length > 60;
    this.node.append(shape("text", {class: `label ${tint}`, x: this.x(x) + (toLeft ? -8 : 8),
                                    y: this.y(y) + drop, "text-anchor": toLeft ? "end" : "start"}, words));
  }
}
