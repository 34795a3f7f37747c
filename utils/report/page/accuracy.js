// The sections of audits and of conformance.

/** The picture that `audit --plot` draws. Its text was escaped where it was drawn. */
const plotView = (svg) => box("plot", new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);

function accuracyDetail(entry, detail, binades) {
  const figures = detail.figures.map(([value, label]) => box("", element("b", {}, value), element("small", {}, label)));
  // The command for the worst input is given once.
  const remarks = detail.remarks.map((one) => (one.again === detail.again ? {...one, again: ""} : one));
  const [heading, origin, ...verdict] = verdictView(entry, {...detail, remarks});
  const {intervals, intervalCount} = detail;
  const intervalTable = () => box("", wideList(["From", "To", "Over the limit", "Max ULP"], intervals),
    intervalCount > intervals.length && faint(`The JSON has ${commas(intervalCount - intervals.length)} more.`));
  return [
    heading, origin, paragraph(detail.scope), verdict,
    intervalCount > 0 && fold(`Where the limit is broken (${commas(intervalCount)})`, intervalTable),
    detail.worst && box("worst", paragraph("Worst: ", code(detail.worst)), command(detail.again)),
    box("figures", figures),
    detail.plot && plotView(detail.plot),
    binades?.node,
    detail.histogram.length > 0 && histogramView(detail),
  ];
}

function accuracyLegend() {
  const bands = {exact: "correctly rounded", clean: "none found misrounded", one: "≤ 1 ULP", few: "≤ 4",
                 many: "more", fail: "✗ fails"};
  return box("legend",
    box("key", Object.entries(bands).map(([className, text]) => element("span", {className}, text))),
    faint("The largest error in ULPs, and under it the number of misrounded results. ✓ is within the limit; " +
          "a cell with neither ✓ nor ✗ had no limit. An error is rounded up if every input was judged. " +
          "≥ marks a lower bound, which is rounded down and is no proof."));
}

/** The largest error of a line, that of one library, or the most misrounded results. */
function accuracyOrders({titles}) {
  const misrounded = (entry) => Number(entry.count.replaceAll(",", ""));
  const byError = (line) => [-highest(line, errorOf), -highest(line, misrounded)];
  const ofLibrary = (title, column) => [`error in ${title}`, {
    words: `error in ${title}`, column, keyOf: (line) => byError(line.filter((entry) => entry.column === column))}];
  return [["error", {words: "largest error", keyOf: byError}],
          ...(titles.length > 1 ? titles.map(ofLibrary) : []),
          ["misrounded", {words: "most misrounded", keyOf: (line) => [-highest(line, misrounded)]}]];
}

function accuracyFilters({entries}) {
  // By default, the named ranges within a sweep of all inputs are left out.
  const range = fieldFilter(entries, "range", {
    keepsFunction: true,
    admits: (value, entry) => (value ? entry.range === value : !entry.named),
    valueFor: (entry) => (entry.named ? entry.range : ""),
  });
  range.options.set("", "widest");
  const inBands = (...bands) => (entry) => bands.includes(entry.band);
  return [fieldFilter(entries, "format"), range, fieldFilter(entries, "mode", {keepsFunction: true}),
          findingFilter("show", {misrounded: ["misrounded", inBands("one", "few", "many")],
                                 "over 1": ["over 1 ULP", inBands("few", "many")],
                                 "over 4": ["over 4 ULP", inBands("many")]})];
}

function showAccuracy() {
  const table = data.accuracy;
  const limitOf = (entry) => (entry.limit ? `limit ${entry.limit}` : "no limit");
  let binades;
  new ResultTable(table, {
    title: "Accuracy",
    legend: accuracyLegend(),
    filters: accuracyFilters(table),
    orders: accuracyOrders(table),
    facts: [([entry]) => entry.mode, ([entry]) => `range ${entry.range}`,
            (line) => unique(line.map(limitOf)).join(" or ")],
    sibling: data.conformance,
    draw(entry, detail) {
      const choose = (place) => setState(table.id, {...choiceFor(table, entry), binade: `${place}`});
      binades = detail.binades ? binadeView(detail, choose) : null;
      binades?.update();
      return accuracyDetail(entry, detail, binades);
    },
  });
  watch(["binade"], () => binades?.update());
}

function showConformance() {
  new ResultTable(data.conformance, {
    title: "Conformance",
    note: faint("What C requires of values, flags and errno, at special values and thresholds. What C leaves open is " +
                "shown too, and fails only under --strict. One rule may be required in one mode and open in another."),
    filters: [findingFilter("conform-show", {warned: ["failures and warnings", (entry) => urgency(entry) > 0]})],
    orders: [],
    facts: [],
    sibling: data.accuracy,
    draw: verdictView,
  });
}
