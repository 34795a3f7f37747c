#include "fpmath/utils/check/findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::check {
namespace {

using report::Fault;
using report::Remark;
using report::Weight;

Operation operation_of(const ProfileLine& line) {
  const std::vector<Operation> outputs =
      in_model(find_operation(line.function), line.model).outputs();
  return *std::ranges::find(outputs, line.output,
                            [](const Operation& one) { return one.function->output; });
}

/// Sets one measurement against the file.
class Comparison {
 public:
  Comparison(const Profile& file, const Measurement& found, std::vector<Remark>& remarks)
      : file_(file),
        found_(found),
        operation_(operation_of(found.line)),
        mode_(found.line.mode()),
        old_(file.measured_line(operation_, mode_)),
        remarks_(remarks) {}

  /// Returns the number of failures that are known.
  std::uint64_t run() {
    const std::optional<Limit> limit = file_.limit(operation_, {}, mode_);
    if (!limit) {
      add(Weight::failure, "appeared", "the file has no limit for it; --update measures one");
      return 0;
    }
    if (!file_.covers(operation_, mode_)) {
      add(Weight::failure, "no limit",
          fmt::format("some inputs have no line, beside {}", limit_text(*limit)));
    }
    // Without a line of its own, a function that `*` covers could vanish unnoticed.
    if (file_.has_measured_line() && file_.lines_of(operation_.name()).empty())
      add(Weight::failure, "appeared", "the file has no line for it; --update adds one");
    const auto known = old_ != nullptr ? old_->known : std::vector<KnownFailure>{};
    std::uint64_t same = 0;
    for (const Failure& failure : found_.failures) {
      const auto old = std::ranges::find(known, failure.id.rule, &KnownFailure::rule);
      if (old == known.end() || !failure.can_be_known) {
        add_new(failure);
      } else if (*old != failure.id) {
        add_changed(failure, *old);
      } else {
        ++same;
      }
    }
    for (const KnownFailure& old : known) {
      const auto is_its_rule = [&](const Failure& one) { return one.id.rule == old.rule; };
      if (was_judged(old, found_.line.evidence) &&
          std::ranges::none_of(found_.failures, is_its_rule))
        add(Weight::note, "mended", fmt::format("{} is gone", old.rule));
    }
    // The binades that fail do not count for the least limit.
    if (same == found_.failures.size()) note_slack(*limit);
    return same;
  }

 private:
  void add(Weight weight, const std::string& tag, const std::string& text,
           const Failure& example = {}) {
    const std::string mode = mode_ == Mode{} ? "" : ", " + mode_text(mode_);
    remarks_.push_back({weight, tag, fmt::format("{}{}: {}", operation_.label(), mode, text),
                        example.call, example.again});
  }

  void add_new(const Failure& failure) {
    const bool is_first_look = old_ != nullptr && old_->evidence == Evidence::quick &&
                               !was_judged(failure.id, Evidence::quick);
    add(Weight::failure, "new failure",
        failure.text + (is_first_look ? "; the file's line is from --quick" : ""), failure);
  }

  void add_changed(const Failure& failure, const KnownFailure& old) {
    const std::string counts =
        fmt::format("{} in {}, where the file knows {}", old.rule,
                    report::count_text(failure.id.count, "call"), with_commas(old.count));
    if (failure.is_traced) return add(Weight::failure, "new failure", counts, failure);
    Failure example = failure;
    if (!example.call.empty()) example.call += " (which may be a known one)";
    if (failure.id.count > old.count) return add(Weight::failure, "new failure", counts, example);
    add(Weight::failure, "changed", counts + "; the results differ, so one may be new", example);
  }

  void note_slack(const Limit& limit) {
    const std::optional<LimitPiece>& least = found_.line.limit;
    const bool has_own_limit = std::ranges::any_of(
        file_.lines_of(operation_.name()),
        [&](const ProfileLine& line) { return line.limit && line.is_for(operation_, mode_); });
    if (!least || !has_own_limit || limit.restricted || limit.has_tolerance() ||
        limit.metric != Metric::exact)
      return;
    const double correct = mode_.rounding == Rounding::nearest ? 0.5 : 1;
    if ((least->correctly_rounded ? correct : least->max_ulp) >= limit.max_ulp) return;
    add(Weight::note, "can be tightened",
        fmt::format("from {} to {}{}", limit_text(limit), limit_text(Limit{}.of(*least, 0)),
                    found_.line.evidence == Evidence::quick ? ", by the sample" : ""));
  }

  const Profile& file_;
  const Measurement& found_;
  Operation operation_;
  Mode mode_;
  const ProfileLine* old_;
  std::vector<Remark>& remarks_;
};

/// One crash of a function tells enough.
std::optional<Remark> crash_remark(std::span<const Measurement> measurements) {
  for (const Measurement& found : measurements) {
    if (found.crash.empty()) continue;
    const std::string text =
        fmt::format("{}  the line '{} skip' would leave it out", found.crash, found.line.function);
    return Remark{Weight::failure, "crash or hang", text, "", "", Fault::unfinished};
  }
  return std::nullopt;
}

/// Returns the number of failures that an update will write, and adds a remark for each other one.
std::uint64_t count_knowable(const Measurement& found, std::vector<Remark>& remarks) {
  for (const Failure& failure : found.failures) {
    if (failure.can_be_known) continue;
    remarks.push_back({Weight::failure, "cannot be known",
                       fmt::format("{0}: {1}; mend that, or add the line '{0} skip'",
                                   found.line.function, failure.text),
                       failure.call, failure.again});
  }
  return std::ranges::count_if(found.failures, &Failure::can_be_known);
}

}  // namespace

ExitStatus Findings::exit_status() const {
  const auto any = [&](report::Standing standing) {
    return std::ranges::any_of(functions,
                               [&](const auto& one) { return one.second.standing == standing; });
  };
  if (any(report::Standing::unfinished)) return ExitStatus::subject_crashed;
  if (interrupted) return ExitStatus::interrupted;
  if (any(report::Standing::fail)) return ExitStatus::limit_broken;
  return any(report::Standing::undecided) ? ExitStatus::bad_usage : ExitStatus::done;
}

Findings findings_of(const Profile& file, const Measurements& measured, const Absent& absent,
                     bool update) {
  Findings findings;
  findings.skipped = absent.skipped;
  findings.interrupted = measured.interrupted;
  for (const auto& [function, measurements] : measured.functions) {
    std::vector<Remark>& remarks = findings.functions[function].remarks;
    if (const std::optional<Remark> crash = crash_remark(measurements)) {
      remarks.push_back(*crash);
      continue;
    }
    Evidence least = Evidence::swept;
    std::uint64_t inputs = 0;
    for (const Measurement& found : measurements) {
      findings.known +=
          update ? count_knowable(found, remarks) : Comparison(file, found, remarks).run();
      inputs += found.inputs;
      least = std::min(least, found.line.evidence);
    }
    findings.inputs += inputs;
    if (inputs > 0) ++findings.evidence[least];
  }
  for (const std::string& function : absent.vanished) {
    if (update) continue;
    findings.functions[function].remarks.push_back(
        {Weight::failure, "vanished", function + ": the library does not have it"});
  }
  for (const LeftOut& one : absent.left_out) {
    findings.functions[one.function].remarks.push_back(
        {Weight::failure, "not judged",
         fmt::format("{0}: {1}; the line '{0} skip' would leave it out", one.function, one.cause),
         "", "", Fault::undecided});
  }
  for (auto& [function, assessment] : findings.functions) {
    assessment.standing = report::Standing::pass;
    report::settle(assessment);
  }
  return findings;
}

}  // namespace fpmath::check
