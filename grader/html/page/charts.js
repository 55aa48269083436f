function chart(kind, title, estimated, remark, ...body) {
  const heading = element("h4", title, estimated && element("span.soft", " estimated"));
  return element(`figure.${kind}`, element("figcaption", heading, element("p", remark)), body);
}

const legend = (entries) =>
  element("div.legend", entries.map(([tint, words]) => element(`span.${tint}`, words)));

function amdahlPlot(speedup, measured, chosen) {
  const overall = (serial, s) => 1 / (serial + (1 - serial) / s);
  const across = {low: Math.min(1, speedup / 2), high: Math.max(1000, speedup * 12),
                  title: "speedup of the kernel", format: briefTimes};
  const least = Math.min(measured, chosen);
  const plot = new Plot("Amdahl's law", across, {
    low: Math.min(1, overall(least, across.low)), high: 1.12 / least ** 1.1,
    title: "speedup of the application", format: briefTimes});
  const steps = Array.from({length: 61}, (_, i) => across.low * (across.high / across.low) ** (i / 60));
  const draw = (serial, tint) => plot.curve(steps.map((s) => [s, overall(serial, s)]), tint);

  plot.curve([[across.low, 1 / chosen], [across.high, 1 / chosen]], "dashed guide");
  plot.label([across.low, 1 / chosen], "guide", `ceiling ${times(1 / chosen)}`, -6);
  draw(measured, "own");
  if (chosen !== measured) {
    const point = [speedup, overall(chosen, speedup)];
    draw(chosen, "cpu");
    plot.dot(point, "cpu", "Your kernel, with the chosen serial share");
    const isAbove = point[1] > overall(measured, speedup);
    plot.label(point, "cpu", `then ${times(point[1])}`, isAbove ? -10 : 20, true);
  }
  const own = [speedup, overall(measured, speedup)];
  plot.dot(own, "own", `A kernel speedup of ${times(speedup)}`);
  plot.label(own, "own", `you: ${times(own[1])}`, 20);
  return plot.node;
}

function amdahlChart({amdahl}) {
  const measured = 1 - amdahl.parallel_fraction;
  const place = element("div");
  const share = element("output");
  const slider = element("input", {type: "range", min: Math.min(-3, Math.log10(measured)), max: 0,
                                   step: "any", "aria-label": "serial share"});
  const show = (serial) => {
    slider.value = Math.log10(serial);
    share.textContent = percent(serial);
    place.replaceChildren(amdahlPlot(amdahl.kernel_speedup, measured, serial));
  };
  const back = element("button", "measured");
  slider.addEventListener("input", () => show(10 ** slider.value));
  back.addEventListener("click", () => show(measured));
  show(measured);
  return chart("amdahl", "Amdahl's law", amdahl.estimated,
               `${percent(measured)} of the CPU's time goes to serial work, which no kernel ` +
               "shortens. Move the slider to see what another share would allow.",
               place, element("div.slider", "serial share", slider, share, back));
}

function breakdownChart({speedup: {seconds, estimated}, amdahl}) {
  const serial = ["serial", "serial host work", seconds.serial];
  const cpu = ["cpu", "one CPU core", seconds.cpu];
  const onGpu = [["copy", "copy in", seconds.in], ["own", "your solve", seconds.gpu],
                 ["back", "copy out", seconds.out]].filter((part) => part[2] > 0);
  const total = (parts) => parts.reduce((sum, part) => sum + part[2], 0);
  const row = (title, parts, full) => [
    element("div", `${title} `, element("span.soft", duration(total(parts)))),
    element("div.bar", parts.map(([tint, name, time]) => element(
      `span.${tint}`, {style: `width: ${(100 * time) / full}%`, title: `${name}: ${duration(time)}`})))];
  const longest = seconds.serial + Math.max(seconds.cpu, total(onGpu));
  return chart("breakdown", "Where the time goes", estimated, amdahl.limit,
               row("Without a GPU", [serial, cpu], longest),
               row("With your solve", [serial, ...onGpu], longest),
               row("The GPU's part alone, enlarged", onGpu, total(onGpu)),
               legend([serial, cpu, ...onGpu].map(([tint, name, time]) => [tint, `${name} ${duration(time)}`])));
}

function rooflineChart({speedup: timed}) {
  const [bandwidth, peak] = [timed.gb_per_second_ceiling, timed.gflop_per_second_ceiling];
  if (!(timed.flops > 0)) {
    const share = timed.gb_per_second / bandwidth;
    return chart("roofline", "Roofline", timed.estimated,
                 "This job has no floating-point arithmetic, so it is set against memory bandwidth alone.",
                 element("div", `${figure(timed.gb_per_second)} of ${figure(bandwidth)} GB/s`),
                 element("div.bar", element("span.own", {style: `width: ${100 * share}%`}),
                         element("span.serial", {style: `width: ${100 * Math.max(1 - share, 0)}%`})));
  }
  const intensity = timed.flops / timed.bytes;
  const ridge = peak / bandwidth;
  const roof = (x) => Math.min(peak, x * bandwidth);
  const others = [[timed.reference, "cpu"], [timed.peer, "copy"]].filter(([other]) => other)
    .map(([other, tint]) => ({name: other.name, tint, rate: timed.flops / other.seconds / 1e9}));
  const rates = [timed.gflop_per_second, ...others.map((other) => other.rate)];
  const across = {low: Math.min(intensity / 4, ridge / 50), high: Math.max(intensity * 4, ridge * 20),
                  title: "FLOP for each byte that must move"};
  const plot = new Plot("Roofline", across, {low: Math.min(roof(across.low), Math.min(...rates) / 3),
                                             high: Math.max(peak, ...rates) * 3, title: "GFLOP/s"});
  plot.curve([across.low, ridge, across.high].map((x) => [x, roof(x)]), "guide");
  plot.label([across.high, peak], "guide", `${figure(peak)} GFLOP/s`, -8);
  plot.label([ridge / 3, roof(ridge / 3)], "guide", `${figure(bandwidth)} GB/s`, -4, true);
  const own = [intensity, timed.gflop_per_second];
  plot.curve([own, [intensity, roof(intensity)]], "dashed own");
  for (const {name, tint, rate} of others) plot.dot([intensity, rate], tint, `${name}: ${figure(rate)} GFLOP/s`);
  plot.dot(own, "own", `${figure(own[1])} GFLOP/s`);
  plot.label(own, "own", `you: ${figure(own[1])} GFLOP/s`, 18);
  return chart("roofline", "Roofline", timed.estimated,
               `At ${figure(intensity)} FLOP for each byte, the roof is ` +
               `${intensity < ridge ? "memory bandwidth" : "arithmetic"}, and you reach ` +
               `${percent(own[1] / roof(intensity))} of it.`,
               plot.node, legend(others.map(({name, tint}) => [tint, name])));
}

/** Where a line of [size, speedup] points rises through 1 for good: 0 if always above, null if never. */
function breakEven(points) {
  const last = points.findLastIndex(([, speedup]) => speedup < 1);
  if (last < 0) return 0;
  if (last === points.length - 1) return null;
  const [[x0, y0], [x1, y1]] = points.slice(last);
  return x0 * (x1 / x0) ** (Math.log(1 / y0) / Math.log(y1 / y0));
}

function sizeChart({speedup: largest, smaller_sizes: smaller = []}) {
  const sizes = [...smaller, largest].filter((timed) => timed.seconds.cpu > 0);
  if (sizes.length < 2) return null;
  // Some jobs, such as a simulation, grow in their arithmetic alone.
  const byData = 2 * sizes[0].bytes < largest.bytes;
  const amount = (timed) => (byData ? timed.bytes : timed.flops);
  const format = byData ? size : arithmetic;
  const line = (tint, name, gpuSeconds) => ({
    tint, name, points: sizes.map((timed) => [amount(timed), timed.seconds.cpu / gpuSeconds(timed.seconds)])});
  const lines = [line("own", "Your solve", (seconds) => seconds.gpu)];
  if (largest.seconds.in + largest.seconds.out > 0) {
    lines.push(line("copy", "Solve plus copies", (seconds) => seconds.in + seconds.gpu + seconds.out));
  }
  const factors = lines.flatMap(({points}) => points.map((point) => point[1]));
  const [low, high] = [amount(sizes[0]) / 1.6, amount(largest) * 1.6];
  const stride = high / low > 2 ** 14 ? 5 : 2;
  const ticks = Array.from({length: 24}, (_, i) => 2 ** (stride * i)).filter((x) => x >= low && x <= high);
  const plot = new Plot("Speedup against input size",
                        {low, high, format, ...(byData ? {ticks, title: "data read and written"} : {title: "arithmetic"})},
                        {low: Math.min(1, ...factors) / 2, high: Math.max(1, ...factors) * 3,
                         format: briefTimes, title: "speedup over one core"});
  plot.curve([[low, 1], [high, 1]], "dashed guide");
  plot.label([high, 1], "guide", "break-even", -6);
  const sentences = lines.map(({tint, name, points}) => {
    plot.curve(points, tint);
    points.forEach((point, i) => plot.dot(point, tint, `${sizes[i].case}: ${times(point[1])}`, 3.5));
    const even = breakEven(points);
    if (even === null) return `${name} still loses to one core at ${format(amount(largest))}`;
    if (even === 0) return `${name} beats one core at every size tried`;
    const rounded = format(even, 2);
    plot.dot([even, 1], tint, `Break-even, ${name}`);
    plot.label([even, 1], tint, rounded, tint === "own" ? -10 : 18, tint === "own");
    return `${name} breaks even with one core near ${rounded}`;
  });
  return chart("sizes", "Speedup against input size", largest.estimated,
               `${sentences.join(". ")}.`,
               plot.node, legend(lines.map(({tint, name}) => [tint, name])));
}

function ladderChart({rungs}) {
  const factors = rungs.filter((rung) => rung.factor > 0).map((rung) => rung.factor);
  if (factors.length === 0 || rungs.length < 2) return null;
  const [low, high] = [Math.min(1, ...factors) / 2, Math.max(10, ...factors)];
  const rows = rungs.map(({id, factor, estimated, earlier, size: timedWith}) => [
    element("code", id),
    element("div.bar", factor && element(
      estimated ? "span.serial" : "span.own",
      {style: `width: ${(100 * Math.log(factor / low)) / Math.log(high / low)}%`})),
    factor ? element("div", element("strong", times(factor)), " ", element("span.soft",
      [estimated && "estimated", earlier && "your best so far", timedWith].filter(Boolean).join(", ")))
           : element("span.soft", "no time yet")]);
  return chart("rungs", "The chapter's ladder", false,
               "Each exercise's speedup over one CPU core, on a logarithmic scale. Small sizes leave " +
               "most of a GPU idle, so compare rungs of like size.", element("div.ladder", rows));
}
