// How many results were correct, and how far off the others were.

/** Pairs of a label and a count. A correct result is off by up to half an ULP, or up to one in a directed mode. */
function histogramBars({histogram, misrounded, directed}) {
  const labels = ["≤ 0.5", "≤ 1", "≤ 2", "≤ 4", "≤ 8", "≤ 16", "≤ 32", "≤ 64", "> 64", "inf"];
  const sum = (counts) => counts.reduce((a, b) => a + b, 0);
  const first = directed ? 1 : 0;
  const near = sum(histogram.slice(0, first + 1));
  const nearWrong = Math.max(0, misrounded - sum(histogram.slice(first + 1)));
  const bars = labels.map((label, i) => [label, i === first ? nearWrong : histogram[i]]).slice(first);
  return [["correct", near - nearWrong], ...bars];
}

function histogramView(detail) {
  const bars = histogramBars(detail);
  const counts = bars.map(([, count]) => count);
  return box("histogram", chart("Correct results, and the misrounded ones by their error in ULPs", "short", {
    type: "bar",
    data: {
      labels: bars.map(([label]) => label),
      datasets: [{data: counts.map((count) => count || null),
                  backgroundColor: bars.map((_, i) => (i ? orange : blue))}],
    },
    options: {
      interaction: {mode: "index", intersect: false},
      scales: {x: {grid: {display: false}, ticks: {autoSkip: false}},
               y: decades("results", 0.5, Math.max(...counts, 10))},
    },
  }), fold("The histogram as a table", () =>
    list(["Error in ULPs", "Results"], bars.filter(([, count]) => count), ([label, count]) => [label, commas(count)])));
}
