#include "fpmath/utils/diff/report/diff_report.h"
#include "fpmath/utils/report/schema/codec.h"
#include "fpmath/utils/report/schema/writer.h"
#include "fpmath/utils/subject/again.h"

namespace fpmath::diff {
namespace {

void add_counts(const Counts& counts, Json& object) {
  object["differ"] = counts.total();
  for (const Effect effect : all_effects) object[std::string(name(effect))] = counts[effect];
}

Json change_json(const Diff& diff, const Change& change, Mode mode) {
  const Operation& operation = diff.operation;
  Json object{{"input", operation.arguments(change.input)},
              {"effect", name(change.effect)},
              {"correct", operation.result_text(change.correct)}};
  for (std::size_t side = 0; side < 2; ++side) {
    Json& call = object[std::string(side_names[side])];
    call["result"] = operation.result_text(change.results[side]);
    call["bits"] = operation.result_type().bits_text(change.results[side]);
    call["ulp"] = json_figure(change.errors[side]);
    call["again"] = explain_command(operation, diff.subjects[side], change.input, mode);
    if (change.raised[0] == change.raised[1]) continue;
    call["flags"] = flag_names(change.raised[side].flags);
    call["errno"] = errno_name(change.raised[side].error_number);
  }
  return object;
}

Json interval_json(const Diff& diff, const ChangedInterval& interval, Mode mode) {
  const auto ends_of = [&](int k) -> Json {
    const NumberLine line(diff.operation.argument_type(k));
    return {{"from", line.type().text(line.encoding(interval.bounds[k].first))},
            {"to", line.type().text(line.encoding(interval.bounds[k].last))}};
  };
  Json object = ends_of(0);
  for (int k = 1; k < diff.operation.arity(); ++k) object["others"].push_back(ends_of(k));
  add_counts(interval.counts, object);
  object["example"] = change_json(diff, interval.example, mode);
  return object;
}

Json row_json(const DiffReport& report, const Diff& diff, const DiffRow& row) {
  const Both<report::Origin> origins{report::origin_of(diff.operation, diff.subjects[0]),
                                     report::origin_of(diff.operation, diff.subjects[1])};
  Json object{{"function", origins[0].function}, {"format", origins[0].format}};
  if (!origins[0].output.empty()) object["output"] = origins[0].output;
  object["range"] = row.name;
  object["bounds"] = row.bounds;
  object["rounding"] = name(row.mode.rounding);
  object["denormals"] = name(row.mode.denormals);
  object["method"] = report::method_name(row.method);
  object["exhaustive"] = row.method == Method::sweep && !row.partial;
  object["partial"] = row.partial;
  object["verdict"] = report.fails(row) ? "fail" : "pass";
  object["inputs"] = row.tally.inputs;
  add_counts(row.tally.counts, object);
  object["examples"] = Json::array();
  for (const Effect effect : all_effects) {
    if (row.tally.counts[effect] > 0)
      object["examples"].push_back(change_json(diff, row.tally.example(effect), row.mode));
  }
  object["intervals"] = Json::array();
  for (const ChangedInterval& interval : row.tally.intervals)
    object["intervals"].push_back(interval_json(diff, interval, row.mode));
  for (std::size_t side = 0; side < 2; ++side)
    object[std::string(side_names[side])] = report::with_fields(origins[side]);
  return object;
}

}  // namespace

std::string diff_json(const DiffReport& report) {
  Json document = json_document("diff");
  document["no_worse"] = report.no_worse;
  document["passed"] = report.status() == ExitStatus::done;
  for (const char* list : {"results", "events", "failures", "costs"})
    document[list] = Json::array();
  for (const Diff& diff : report.diffs) {
    const std::string& function = diff.operation.name();
    for (const DiffRow& row : diff.rows) document["results"].push_back(row_json(report, diff, row));
    if (const std::optional<SubjectFailure>& failure = diff.failure) {
      document["failures"].push_back({{"function", function},
                                      {"input", diff.operation.arguments(failure->input)},
                                      {"cause", failure->what()}});
    }
    document["costs"].push_back({{"function", function},
                                 {"seconds", diff.seconds},
                                 {"seconds_in_calls", diff.seconds_in_calls}});
  }
  for (const auto& [function, kind, text, status] : report.events()) {
    document["events"].push_back({{"function", function},
                                  {"kind", kind},
                                  {"text", text},
                                  {"fails", status != ExitStatus::done}});
  }
  return json_text(document);
}

}  // namespace fpmath::diff
