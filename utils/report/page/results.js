// What is known of every result, whether of an audit or of a conformance check.
//
// An `entry` is one result, as `page_cell` in page_results.cpp writes it. A `line` is an array of the entries of one
// function, range and mode: one for each library.

const marks = {fail: "✗", undecided: "✗", unfinished: "✗", pass: "✓", measured: ""};
const fails = (entry) => marks[entry.standing] === "✗";
const markedText = (entry) => `${marks[entry.standing]} ${entry.text}`.trim();
const urgency = (entry) => (fails(entry) ? 2 : entry.tags ? 1 : 0);
const errorOf = (entry) => sizeOf(entry.text);

function linesOf(entries) {
  const lines = [];
  for (const entry of entries) (lines[entry.line] ??= []).push(entry);
  return lines.filter(Boolean);
}

/** A sort key for a line: failures and then warnings, in the order of their lists at the top of the page. */
const worstFirst = (line) =>
  [-highest(line, urgency), lowest(line, (entry) => entry.problem), -highest(line.filter(fails), errorOf)];

/** Adds what the sections look up to a table of `data`. `problems` are its failures and warnings. */
function prepareTable(table, problems) {
  const {entries} = table;
  table.titles = table.columns.map((column) => column.filter(Boolean).join(" "));
  for (const line of linesOf(entries)) {
    for (const entry of line) Object.assign(entry, {peers: line, problem: Infinity});
  }
  problems.forEach(({entry}, place) => (entries[entry].problem = place));
  const widest = entries.filter((entry) => !entry.named);
  table.worst = sortedBy(widest, (entry) => worstFirst([entry]))[0];
  table.earliestFailure = sortedBy(widest, (entry) => [-urgency(entry)])[0];
}

/** What is said of every result: its code, its verdict, the evidence, and all that was found. */
function verdictView(entry, detail) {
  return [
    element("h3", {}, `${entry.name} in ${detail.library}`),
    faint(detail.origin),
    element("p", {className: `verdict ${fails(entry) ? "fail" : entry.standing}`},
            `${marks[entry.standing]} ${detail.verdict}`),
    paragraph(`Rests on: ${detail.restsOn}.`),
    detail.notChecked && faint(`Not checked: ${detail.notChecked}.`),
    detail.remarks.map(remark),
  ];
}
