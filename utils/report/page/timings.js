// The sections of times: functions against their errors, the stencil, and all benchmarks.

function speedChart(points, unit) {
  const y = errorAxis(points.map((point) => sizeOf(point.audit.text)));
  const clipped = points.some((point) => sizeOf(point.audit.text) > y.max);
  return chart(`Lower and further left is better${clipped ? "; the top edge is off the scale" : ""}`, "tall", {
    type: "scatter",
    data: {datasets: points.map((point, i) => ({
      label: point.library, data: [{x: point.ns, y: Math.max(y.min, Math.min(sizeOf(point.audit.text), y.max))}],
      backgroundColor: palette[i % palette.length], borderColor: palette[i % palette.length],
      pointStyle: ["circle", "rectRot", "triangle"][Math.floor(i / palette.length) % 3],
      pointRadius: 7, pointHoverRadius: 9, clip: false,
    }))},
    options: {scales: {x: axis(unit, {min: 0, grace: "5%"}), y}, plugins: {
      legend: {display: true, labels: {usePointStyle: true}},
      tooltip: {callbacks: {label: ({datasetIndex: i}) =>
        `${points[i].library}: ${points[i].ns.toPrecision(3)} ns, ${points[i].audit.text} ULP`}},
    }},
  });
}

function speedView(timed) {
  const points = timed.map((point) => ({...point, audit: data.accuracy.entries[point.entry]}))
    .sort((a, b) => a.ns - b.ns);
  const audited = points.filter((point) => point.audit);
  const unit = points[0].measure === "latency" ? "ns a call" : "ns an input";
  const linkTo = ({audit}) => element("a", {href: resultAddress(data.accuracy, audit)}, markedText(audit));
  const cellsOf = (point) =>
    [point.library, point.ns.toPrecision(3), point.audit ? linkTo(point) : point.lack, point.audit?.range];
  const missing = unique(points.filter((point) => !point.audit).map((point) => `${point.library} (${point.lack})`));
  return [audited.length > 0 && speedChart(audited, unit),
          box("", list(["Library", unit, "Max ULP", "Audited range"], points, cellsOf),
              missing.length > 0 && faint(`Timed, but not in the chart: ${missing.join(", ")}.`))];
}

function showSpeeds() {
  const body = box("split");
  const menus = ["function", "measure", "range", "mode"].map((field) =>
    ({field, ...menu(`timed-${field}`, field, (changes) => setState("speed", changes))}));
  // Each menu offers only what those before it leave.
  watch(menus.map(({field}) => `timed-${field}`), () => {
    let left = data.speeds;
    for (const {field, offer} of menus) {
      const values = unique(left.map((point) => point[field]));
      const chosen = choiceOf(`timed-${field}`, values);
      offer(values.sort(alphabet.compare), chosen);
      left = left.filter((point) => point[field] === chosen);
    }
    refill(body, speedView(left));
  });
  section("speed", "Speed against accuracy", faint(data.notes.speed),
          box("controls", menus.map(({node}) => node)), body);
}

function stencilView({problem, runs}) {
  const byStep = (title, unit, column) => chart(title, "tall", {
    type: "line",
    data: {datasets: runs.map(({mode, samples}, i) => ({
      label: mode, data: samples.map((sample) => ({x: sample[0], y: sample[column]})),
      borderColor: palette[i % palette.length], backgroundColor: palette[i % palette.length],
      borderWidth: 1.5, pointRadius: samples.length > 30 ? 0 : 2,
    }))},
    options: {
      interaction: {mode: "index", intersect: false},
      scales: {x: axis("step", {type: "linear", bounds: "data", ticks: {precision: 0, maxRotation: 0}}),
               y: axis(unit, {min: 0})},
      plugins: {legend: {display: true, labels: {boxWidth: 12}}},
    },
  });
  return box("", element("h3", {}, problem),
    list(["Denormals", "Time of all steps", "Subnormal derivatives"], runs, (run) => [run.mode, run.time, run.share]),
    box("split", byStep("Time of a step", "milliseconds", 1), byStep("Subnormal derivatives", "values", 2)),
    fold("The steps as a table", () => list(["Denormals", "Step", "Milliseconds", "Subnormal derivatives"],
      runs.flatMap(({mode, samples}) =>
        samples.map(([step, ms, count]) => [mode, commas(step), ms.toPrecision(3), commas(Math.round(count))])))));
}

function showStencils() {
  section("stencil", "Stencil", faint(data.notes.stencil), data.stencils.map(stencilView));
}

/** The benchmarks whose names hold every word of `search`. For "exp", those of exp come before those of expm1. */
function matchingTimings(search) {
  const words = search.trim().split(/\s+/);
  const rankOf = (name, word) => lowest([name, ...name.split("/")], (part) => matchRank(word, part));
  const keyOf = ([name]) => words.map((word) => rankOf(name, word));
  return sortedBy(data.timings.filter((timing) => !keyOf(timing).includes(Infinity)), keyOf);
}

function showTimings() {
  const body = box("");
  const titles = ["Name", "Median", "Spread", "Repetitions"];
  if (unique(data.timings.map((timing) => timing.at(-1))).length > 1) titles.push("File");
  watch(["benchmark"], () => {
    const timings = matchingTimings(stateOf("benchmark"));
    refill(body, timings.length === 0 ? paragraph("No benchmark matches.") :
      wideList(titles, timings, ([name, ...others]) => [breakable(name), ...others].slice(0, titles.length)));
  });
  const search = searchField("benchmark", "Find a benchmark", (changes) => setState("benchmarks", changes));
  section("benchmarks", "Benchmarks", faint(data.notes.benchmarks), box("controls", search), body);
}
