// The sections of audits and of conformance.

const accuracyKeys = {name: "function", library: "library", find: "find", filters: ["format", "range", "mode"]};
const conformanceKeys = {name: "conform", library: "conform-library", find: "conform-find", filters: []};

/** The address that opens an entry of the table of `kind`. */
function resultAddress(kind, index) {
  const [table, keys, id] =
    kind === "audit" ? [data.accuracy, accuracyKeys, "accuracy"] : [data.conformance, conformanceKeys, "conformance"];
  const {name, column, mode, range, named} = table.entries[index];
  return addressOf({section: id, [keys.name]: name, [keys.library]: columnTitle(table.columns[column]),
                    mode, range: named && range, over: range});
}

/** The picture that `audit --plot` draws. Its text was escaped where it was drawn. */
const plotView = (svg) => box("plot", new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);

function accuracyDetail(entry, detail, binades) {
  const figures = detail.figures.map(([value, label]) => box("", element("b", {}, value), element("small", {}, label)));
  // The command for the worst input is given once.
  const remarks = detail.remarks.map((one) => (one.again === detail.again ? {...one, again: ""} : one));
  const [heading, origin, ...verdict] = verdictView(entry, {...detail, remarks});
  const {intervals, intervalCount} = detail;
  const intervalTable = () => box("", list(["From", "To", "Over the limit", "Max ULP"], intervals),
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

function showAccuracy() {
  const {entries, first} = data.accuracy;
  const values = (key) => unique(entries.map((entry) => entry[key]));
  const orAny = (key) => unique(["", ...values(key)]);
  const offered = {format: orAny("format"), range: orAny("range"), mode: values("mode")};
  const fallback = {format: "", range: "", mode: first.mode};
  const chosen = {};
  const admits = (key, value, entry) => (value ? entry[key] === value : key !== "range" || !entry.named);
  const failing = entries.filter(fails);
  const menus = accuracyKeys.filters.map((key) => {
    const {node, offer} = menu(key, key);
    const textOf = (value) => {
      const count = failing.filter((entry) => admits(key, value, entry) && (key === "range" || !entry.named)).length;
      return (value || (key === "range" ? "widest" : "all")) + (count > 0 ? ` (${commas(count)} ✗)` : "");
    };
    watch([key], () => offer(offered[key], (chosen[key] = choiceOf(key, offered[key], fallback[key])), textOf));
    return node;
  });

  let binades;
  const body = tableView(data.accuracy, accuracyKeys, {
    isSearched: (entry) => admits("format", chosen.format, entry),
    isListed: (entry) => admits("range", chosen.range, entry) && entry.mode === chosen.mode,
    prefers: (entry) => entry.range === (stateOf("over") || first.range),
    more: (entry) => ({over: entry.range, binade: ""}),
    extras: [["Range", ([entry]) => entry.range],
             ["Limit", (line) => unique(line.map((entry) => entry.limit || "none")).join("; ")]],
    legend: accuracyLegend(),
    draw(entry, detail) {
      binades = detail.binades ? binadeView(detail) : null;
      binades?.update();
      return accuracyDetail(entry, detail, binades);
    },
  });
  watch(["binade"], () => binades?.update());
  section("accuracy", "Accuracy", box("controls", searchField("find", "Find a function"), menus), body);
}

function showConformance() {
  section("conformance", "Conformance",
    faint("What C requires of values, flags and errno, at special values and thresholds. What C leaves open is " +
          "shown too, and fails only under --strict. One rule may be required in one mode and open in another."),
    box("controls", searchField(conformanceKeys.find, "Find a function")),
    tableView(data.conformance, conformanceKeys, {draw: verdictView}));
}
