#include "fpmath/utils/report/schema/reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/schema/codec.h"
#include "fpmath/utils/report/schema/json_source.h"
#include "fpmath/utils/report/schema/timing.h"
#include "fpmath/utils/subject/again.h"
#include "fpmath/utils/support/add_once.h"
#include "fpmath/utils/support/json_document.h"

namespace fpmath::report {
namespace {

/// Empty for a function that this release does not know.
std::string format_of(const std::string& function) {
  const auto operations = all_operations();
  const auto found = std::ranges::find(operations, function, &Operation::name);
  return found != operations.end() ? std::string(fpmath::name(found->format)) : "";
}

/// Fills in what a short file leaves out, and what follows from other fields.
void complete(Document& document) {
  const auto set_format = [](Origin& origin) {
    if (origin.format.empty()) origin.format = format_of(origin.function);
  };
  std::ranges::for_each(document.crashes, set_format);
  for (Accuracy& row : document.audits) {
    set_format(row);
    row.exhaustive = row.exhaustive && !row.partial;
    if (row.judged_as.empty()) row.judged_as = row.denormals;
    if (row.method.empty()) row.method = row.exhaustive ? "sweep" : "search";
    // Earlier releases did not record where a limit that depends on the input held.
    if (row.limit && row.limit_covers.empty())
      row.limit_covers = is_uniform(*row.limit) ? "all" : "some";
    // A function with several results has an audit for each, and no warning may hide another.
    for (const Cost& cost : document.costs) {
      if (cost.function != row.function || cost.library != row.library) continue;
      if (row.warning.find(cost.warning) == std::string::npos)
        row.warning += (row.warning.empty() ? "" : "; ") + cost.warning;
      for (const std::string& kind : cost.warning_kinds) add_once(row.warning_kinds, kind);
    }
    if (!row.again.empty()) continue;
    row.again = explain_command(
        {row.function, row.library, {}, row.rounding, row.denormals, row.worst_input});
  }
  for (Conformity& row : document.conformance) {
    set_format(row);
    row.partial = std::ranges::any_of(document.crashes, [&](const Crash& crash) {
      return crash.function == row.function && crash.library == row.library;
    });
  }
}

std::string read_stencil_problem(const Field& root) {
  const Field problem = root["problem"];
  return fmt::format("{}x{}, order {}, {} steps, {} kernel, {}", problem["nx"].count(),
                     problem["ny"].count(), problem["order"].count(), problem["steps"].count(),
                     root["kernel"].text(), count_text(root["threads"].count(), "thread"));
}

StencilRun read_stencil_run(const Field& field) {
  StencilRun run{
      field["denormals"].text(), field["seconds"].amount(), field["subnormal_share"].amount(), {}};
  run.overflowed = field["finite"] && !field["finite"].is_true();
  if (field["model_mismatches"]) run.model_mismatches = field["model_mismatches"].count();
  const Field samples = field["samples"];
  for (const Field& sample : samples.elements()) {
    const std::uint64_t steps = sample["steps"].count();
    sample["steps"].require(steps > 0, "positive");
    run.samples.push_back({sample["step"].count(),
                           sample["seconds"].amount() / static_cast<double>(steps),
                           sample["vzx"].count() + sample["vzy"].count() + sample["sxz_x"].count() +
                               sample["syz_y"].count()});
  }
  return run;
}

Kind read_kind(const Field& root, const std::string& file) {
  if (root["benchmarks"] && root["context"]) return Kind::bench;
  if (!root["schema"]) throw Error("'{}' is not a report of fpmath: it has no schema", file);
  const std::uint64_t schema = root["schema"].count();
  root["schema"].require(schema > 0, "a version");
  if (schema > json_schema) {
    throw Error("'{}' has schema {}, and this fpmath reads up to {}: use a newer one", file, schema,
                json_schema);
  }
  const std::string word = root["kind"].text_or("audit");
  for (const Kind kind : {Kind::audit, Kind::conform, Kind::stencil}) {
    if (word == name(kind)) return kind;
  }
  throw Error("'{}' is of the kind '{}', not audit, conform, stencil or bench", file,
              excerpt(word));
}

nlohmann::json parse_file(InputFile& file) {
  const std::string text = json_source(file);
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    // A checkpoint is one JSON text a line.
    if (text.starts_with(R"({"schema":)") &&
        text.substr(0, 40).find(R"("kind":"checkpoint")") != std::string::npos) {
      throw Error("'{}' is a checkpoint; --json writes a report", file.name());
    }
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    throw Error("'{}' is not valid JSON: {:.200}", file.name(),
                printable(cause.substr(0, cause.find("; last read"))));
  }
}

}  // namespace

Document read_document(const std::string& path) {
  InputFile file(path);
  const nlohmann::json json = parse_file(file);
  const Field root(json, file.name());
  Document document;
  document.file = printable(file.name());
  document.kind = read_kind(root, document.file);
  const Field environment = root[document.kind == Kind::bench ? "context" : "environment"];
  document.cpu = environment["cpu"].text_or("");
  document.compiler = environment["compiler"].text_or("");
  document.command = environment["command"].text_or("");
  if (document.kind == Kind::bench) {
    document.timings = read_timings(root["benchmarks"], document.command);
    return document;
  }

  Codec codec(root);
  list_fields(codec, document);
  complete(document);
  if (document.kind != Kind::stencil) return document;

  document.stencil_problem = read_stencil_problem(root);
  const Field runs = root["results"];
  runs.require(static_cast<bool>(runs), "an array");
  for (const Field& run : runs.elements()) document.stencil_runs.push_back(read_stencil_run(run));
  return document;
}

}  // namespace fpmath::report
