// Shows the JSON that overview_html.cpp writes: failures first.

const data = JSON.parse(document.getElementById("data").textContent);
// A line of JSON for each result, which is parsed only when that result is opened.
const details = document.getElementById("details").textContent.split("\n");
const detailOf = (entry) => JSON.parse(details[entry.detail]);

// Each table's section, and its keys in the address. Links depend on these, so they never change.
const tables = {
  audit: Object.assign(data.accuracy, {id: "accuracy", keys: {
    name: "function", library: "library", range: "over", mode: "in", binade: "binade", find: "find", sort: "sort"}}),
  conform: Object.assign(data.conformance, {id: "conformance", keys: {
    name: "conform", library: "conform-library", find: "conform-find", sort: "conform-sort"}}),
};

function problemView({subject, scope, remarks, kind, entry}) {
  const table = tables[kind];
  const title = entry === null ? element("b", {}, subject)
                               : element("a", {href: resultAddress(table, table.entries[entry])}, subject);
  return element("li", {}, title, scope && `, ${scope}`, remarks.map(remark));
}

function showProblems(id, title, problems) {
  if (problems.length === 0) return;
  const items = element("ul", {className: "problems"});
  section(id, `${title} (${commas(problems.length)})`, items, inPortions(items, problems, 4, problemView).button);
}

for (const [kind, table] of Object.entries(tables)) {
  prepareTable(table, [...data.failures, ...data.warnings].filter((one) => one.kind === kind && one.entry !== null));
}
document.querySelector("main").append(element("p", {id: "summary"},
  element("b", {className: data.failures.length > 0 ? "failed" : ""}, data.headline), ` ${data.totals.join(" ")}`));
showProblems("failures", "Failures", data.failures);
showProblems("warnings", "Warnings", data.warnings);
if (data.accuracy.worst) showAccuracy();
if (data.conformance.worst) showConformance();
if (data.speeds.length > 0) showSpeeds();
if (data.stencils.length > 0) showStencils();
if (data.timings.length > 0) showTimings();
section("sources", "Sources", wideList(["File", "Processor", "Compiler", "Command"], data.sources,
  ([file, cpu, compiler, text]) => [file, cpu, compiler, code(text)]));
// A link to where the address already is gives no event of its own.
addEventListener("click", ({target}) => target.hash === location.hash && showSection());
showSection();
