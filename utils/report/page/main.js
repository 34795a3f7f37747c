// Shows the JSON that overview_html.cpp writes: failures first.

const data = JSON.parse(document.getElementById("data").textContent);
// A line of JSON for each result, which is parsed only when that result is opened.
const details = document.getElementById("details").textContent.split("\n");
const detailOf = (entry) => JSON.parse(details[entry.detail]);

function showProblems(id, title, problems) {
  if (problems.length === 0) return;
  const items = element("ul", {className: "problems"});
  const more = inPortions(items, problems, 4, ({subject, scope, remarks, kind, entry}) => element("li", {},
    element(entry === null ? "b" : "a", entry === null ? {} : {href: resultAddress(kind, entry)}, subject),
    scope && `, ${scope}`, remarks.map(remark)));
  section(id, `${title} (${commas(problems.length)})`, items, more);
}

for (const table of [data.accuracy, data.conformance]) {
  if (table.entries.length > 0) table.first = mostUrgent(table.entries.filter((entry) => !entry.named));
}
document.querySelector("main").append(element("p", {id: "summary"},
  element("b", {className: data.failures.length > 0 ? "failed" : ""}, data.headline), ` ${data.totals.join(" ")}`));
showProblems("failures", "Failures", data.failures);
showProblems("warnings", "Warnings", data.warnings);
if (data.accuracy.first) showAccuracy();
if (data.conformance.first) showConformance();
if (data.speeds.length > 0) showSpeeds();
if (data.stencils.length > 0) showStencils();
if (data.timings.length > 0) showTimings();
section("sources", "Sources", list(["File", "Processor", "Compiler", "Command"], data.sources,
  ([file, cpu, compiler, text]) => [file, cpu, compiler, code(text)]));
// A link to where the address already is gives no event of its own.
addEventListener("click", ({target}) => target.hash === location.hash && showSection());
showSection();
