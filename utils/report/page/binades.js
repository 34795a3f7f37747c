// The largest error over the first argument: a chart, a slider to step through it, and a table.

/** The binades in the order of the number line. page_binades.h describes the text. */
function parseBinades(text) {
  const exponent = (word) => ({z: -Infinity, n: Infinity})[word] ?? Number(word);
  const rank = ({low}) => Math.max(-1e6, Math.min(low, 1e6));
  return text.trimEnd().split("\n").map((line) => {
    const [sign, low, high, error, mark, misrounded, inputs, ...input] = line.split(" ");
    return {sign: sign === "-" ? -1 : 1, low: exponent(low), high: exponent(high) + 1, error,
            size: sizeOf(error), breaks: mark === "!", misrounded, inputs, input};
  }).sort((a, b) => a.sign - b.sign || a.sign * (rank(a) - rank(b)));
}

function powerText(sign, exponent) {
  if (exponent === -Infinity) return "0";
  const raised = [...`${exponent}`].map((c) => (c === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[c])).join("");
  const size = exponent === Infinity ? "∞" : exponent >= 0 && exponent < 10 ? 2 ** exponent : `2${raised}`;
  return `${sign < 0 ? "−" : ""}${size}`;
}

function binadeText({sign, low, high}) {
  const ends = unique([low, high].map((exponent) => powerText(sign, exponent)));
  return (sign < 0 ? ends.reverse() : ends).join(" to ") + (high === Infinity ? ", NaN" : "");
}

/** Ticks that are `gap` bars apart or more: 0 and ±1 first, then the roundest powers. Bar i spans i to i + 1. */
function binadeTicks(binades, gap) {
  const roundness = (exponent) => (exponent === 0 ? 1e8 : exponent & -exponent);
  const candidates = [];
  binades.forEach(({sign, low, high}, i) => {
    const add = (share, exponent, weight) =>
      candidates.push({value: i + (sign < 0 ? 1 - share : share), label: powerText(sign, exponent), weight});
    if (low === -Infinity || (sign > 0 && binades[i - 1]?.sign < 0)) add(0, -Infinity, 1e9);
    if (!Number.isFinite(low) || !Number.isFinite(high) || high <= low) return;
    const step = 2 ** Math.floor(Math.log2(high - low));
    for (let exponent = Math.ceil(low / step) * step; exponent <= high; exponent += step) {
      add((exponent - low) / (high - low), exponent, roundness(exponent));
    }
  });
  const ticks = [];
  for (const tick of candidates.sort((a, b) => b.weight - a.weight)) {
    // The labels of 0 and ±1 are a third as wide as the others.
    const room = tick.weight >= 1e8 ? gap / 3 : gap;
    const fits = (other) => other.label !== tick.label && Math.abs(other.value - tick.value) >= room;
    if (ticks.every(fits)) ticks.push(tick);
  }
  return ticks.sort((a, b) => a.value - b.value);
}

/** Draws a dashed line at `limit`, and shades the bar that `chosen` returns. */
const binadeMarks = (limit, chosen) => ({
  id: "marks",
  afterDatasetsDraw({ctx, chartArea: area, scales: {x, y}}) {
    ctx.save();
    ctx.fillStyle = "#8886";
    const [left, right] = [chosen(), chosen() + 1].map((value) => x.getPixelForValue(value));
    ctx.fillRect(left - 1, area.top, right - left + 2, area.height);
    if (limit >= y.min && limit <= y.max) {
      ctx.strokeStyle = red;
      ctx.setLineDash([5, 3]);
      ctx.stroke(new Path2D(`M${area.left} ${y.getPixelForValue(limit)}H${area.right}`));
    }
    ctx.restore();
  },
});

function binadeChart(binades, limit, chosen, choose) {
  const y = errorAxis([...binades.map((one) => one.size), limit]);
  const colourOf = (one) => (one.breaks ? red : one.size > y.max ? violet : one.misrounded > 0 ? orange : blue);
  const colours = binades.map(colourOf);
  let ticks = [];
  const plot = chart("Largest error by binade of the first argument", "", {
    type: "bar",
    data: {datasets: [{
      data: binades.map((one, i) => ({x: i + 0.5, y: Math.max(y.min, Math.min(one.size, y.max))})),
      backgroundColor: colours, minBarLength: 3, categoryPercentage: 1, barPercentage: binades.length > 100 ? 1 : 0.9,
    }]},
    options: {events: [], scales: {y, x: {
      type: "linear", min: 0, max: binades.length, offset: false, grid: {offset: false},
      afterBuildTicks(scale) {
        ticks = binadeTicks(binades, (56 * binades.length) / Math.max(scale.chart.width - 70, 100));
        scale.ticks = ticks.map(({value}) => ({value}));
      },
      ticks: {autoSkip: false, maxRotation: 0, callback: (value) => ticks.find((tick) => tick.value === value)?.label},
    }}},
    plugins: [binadeMarks(limit, chosen)],
  });
  // A bar's whole column takes the click, however low the bar.
  plot.querySelector("canvas")?.addEventListener("click", ({target, offsetX}) => {
    const place = Math.floor(Chart.getChart(target).scales.x.getValueForPixel(offsetX));
    choose(Math.max(0, Math.min(place, binades.length - 1)));
  });
  const meanings = [[blue, "none misrounded"], [orange, "some misrounded"], [red, "over the limit"],
                    [violet, "off the scale"]];
  plot.append(colourKey(meanings.filter(([colour]) => colours.includes(colour))));
  return plot;
}

/** `update` shows the binade that the address names by its place, or else the worst. `choose` is told a new place. */
function binadeView(detail, choose) {
  const binades = parseBinades(detail.binades);
  const slider = element("input", {type: "range", min: 0, max: binades.length - 1, ariaLabel: "Binade"});
  const picked = box("picked");
  const callOf = (one) => `${detail.function}(${one.input.join(", ")})`;
  // Only a NaN's payload has characters that a shell reads.
  const shellWord = (number) => (number.includes("(") ? `'${number}'` : number);
  // The largest error may be allowed, or even correct, while a smaller one breaks the limit.
  const worstKey = (one) => [one.breaks ? 0 : 1, detail.worst.startsWith(callOf(one)) ? 0 : 1, -one.size];
  const worst = binades.indexOf(sortedBy(binades, worstKey)[0]);
  const show = (i) => {
    const one = binades[i];
    slider.value = i;
    slider.ariaValueText = `${binadeText(one)}: ${one.error} ULP${one.breaks ? ", over the limit" : ""}; ` +
      `${commas(one.misrounded)} of ${commas(one.inputs)} misrounded`;
    refill(picked, paragraph(slider.ariaValueText, ". Worst: ", code(callOf(one))),
           command(detail.explain && `${detail.explain} ${one.input.map(shellWord).join(" ")}`));
    for (const canvas of plot.querySelectorAll("canvas")) Chart.getChart(canvas)?.draw();
  };
  const plot = binadeChart(binades, detail.plainLimit ?? Infinity, () => Number(slider.value), choose);
  slider.oninput = () => choose(slider.value);
  const table = () => wideList(["Inputs from", "Max ULP", "Misrounded", "Judged", "Worst"], binades, (one) =>
    [binadeText(one), one.error, commas(one.misrounded), commas(one.inputs), code(callOf(one))]);
  return {
    node: box("binades", plot, detail.merged && faint("Neighbouring binades are merged, to keep this page small."),
              slider, picked, fold("The binades as a table", table)),
    update: () => show(Number(choiceOf("binade", Object.keys(binades), worst))),
  };
}
