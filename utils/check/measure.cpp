#include "fpmath/utils/check/measure.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "fpmath/utils/audit/search/path_rounds.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/schema/writer.h"

namespace fpmath::check {
namespace {

/// A measured limit is for the binades whose errors are at most so many ULPs. The others become
/// known failures: a limit that took them in would let every other binade get as bad.
constexpr double largest_ordinary_error = 4;
/// No error exceeds an audit's figure by more than half of this.
constexpr double error_margin = 2e-6;

ProfileLine empty_line(const Profile& file, const Operation& operation, Mode mode,
                       Evidence evidence) {
  return {.function = operation.name(),
          .output = std::string(operation.function->output),
          .rounding = mode.rounding,
          .denormals = mode.denormals,
          .evidence = evidence,
          .model = file.model()};
}

std::span<const KnownFailure> known_of(const Profile& file, const Operation& operation, Mode mode) {
  const ProfileLine* line = file.measured_line(operation, mode);
  return line != nullptr ? line->known : std::span<const KnownFailure>{};
}

std::string crash_of(const Subject& subject, const SubjectFailure& failure) {
  return report::crash_text(report::stored_crash(subject.operation(), subject.info(), failure));
}

/// About as many inputs as a core judges in a few seconds.
std::uint64_t search_length(const Operation& operation) {
  const Function& function = *operation.function;
  if (operation.signature.parameters().front().complex) return 30'000;
  const bool has_clusters = function.series && operation.argument_type() == operation.format &&
                            layout_of(operation.format).precision <= 53;
  return has_clusters ? 20'000'000 : 300'000;
}

bool is_in_interval(const Limit& limit, const Operation& operation, const Input& input) {
  const double first = operation.argument_type().approximate(input[0]);
  const double second =
      operation.arity() > 1 ? operation.argument_type(1).approximate(input[1]) : 0;
  return limit.restricted && std::ranges::any_of(limit.pieces, [&](const LimitPiece& piece) {
           return piece.is_used() && !piece.is_whole() && piece.is_for(first, second);
         });
}

/// The largest error of the binades that have none above a threshold.
class OrdinaryErrors {
 public:
  explicit OrdinaryErrors(double threshold) : threshold_(threshold) {}

  /// A binade does not count if its worst input lies in an interval of `lines`, which has a limit
  /// of its own.
  void add(const Audit& audit, const Limit& lines) {
    for (const Subtotal& binade : audit.rows.front().binades) {
      const Tally& tally = binade.tally;
      if (is_in_interval(lines, audit.operation, tally.worst.at.input)) continue;
      has_others_ = has_others_ || tally.worst.error > threshold_;
      if (tally.worst.error > threshold_) continue;
      worst_.merge(tally.worst);
      misrounds_ = misrounds_ || tally.misrounded() > 0;
    }
  }

  [[nodiscard]] bool has_others() const { return has_others_; }
  /// There is none if all are correctly rounded.
  [[nodiscard]] std::optional<Input> worst_input() const {
    return misrounds_ ? std::optional(worst_.at.input) : std::nullopt;
  }
  /// The least limit that they meet, rounded up to three digits.
  [[nodiscard]] LimitPiece limit() const {
    const double error = worst_.error + error_margin;
    const double scale = error < 1 ? 1000 : 100;
    return {.max_ulp = misrounds_ ? std::ceil(error * scale) / scale : infinite_error,
            .low = -infinite_error,
            .high = infinite_error,
            .correctly_rounded = !misrounds_};
  }

 private:
  double threshold_;
  Worst worst_;
  bool misrounds_ = false;
  bool has_others_ = false;
};

/// The audits of one subject in one mode under one limit. Each has one row.
struct Audits {
  /// The sample of `--quick`, and then any sweep or whole search.
  std::vector<Audit> whole;
  /// One for each listed input.
  std::vector<Audit> listed;
  /// The limit that `listed` were judged by.
  Limit limit{};

  [[nodiscard]] OrdinaryErrors errors_up_to(double threshold, const Limit& lines = {}) const {
    OrdinaryErrors errors(threshold);
    for (const Audit& audit : whole) errors.add(audit, lines);
    for (const Audit& audit : listed) errors.add(audit, lines);
    return errors;
  }
  /// Whether any has something beside its errors that a limit could turn into a failure.
  [[nodiscard]] bool have_doubts() const {
    return std::ranges::any_of(whole, [](const Audit& audit) {
      const Tally& tally = audit.rows.front().tally;
      return !audit.warning.empty() || tally.undecided.count > 0 || wrong_zeros(tally).count > 0;
    });
  }
};

class AccuracyRun {
 public:
  /// Ends the run early. It has no `crash` if the user interrupted.
  struct Stop {
    std::optional<SubjectFailure> crash;
  };

  AccuracyRun(const Subject& subject, Mode mode, const Profile& file, const MeasureOptions& options)
      : subject_(subject),
        operation_(subject.operation()),
        mode_(mode),
        file_(file),
        options_(options),
        sample_{.ranges = ranges_or_all(operation_, {}), .search = {.quick = true}},
        full_{.ranges = sample_.ranges, .search = {.pinned = true}} {
    if (is_searched(operation_, full_)) full_.search.count = search_length(operation_);
    for (const ProfileLine& line : file.lines_of(operation_.name())) {
      if (!line.is_for(operation_, mode)) continue;
      listed_.insert(line.inputs.begin(), line.inputs.end());
      if (!line.is_measured()) written_.insert(line.inputs.begin(), line.inputs.end());
    }
  }

  [[nodiscard]] Evidence evidence() const {
    if (!is_searched(operation_, sample_)) return Evidence::swept;
    if (options_.quick) return Evidence::quick;
    return is_searched(operation_, full_) ? Evidence::searched : Evidence::swept;
  }

  /// Throws `Stop` or `SubjectFailure`.
  void fill(Measurement& found) {
    Audits audits;
    if (options_.update && file_.takes_measured_limit(operation_, mode_)) {
      audits = audit_under_new_limit(found.line);
    } else if (const std::optional<Limit> limit = file_.limit(operation_, {}, mode_)) {
      audits = {audit_whole(*limit), audit_listed(*limit), *limit};
      if (!options_.update && limit->max_ulp != infinite_error) {
        found.line.limit =
            audits.errors_up_to(std::max(limit->max_ulp, largest_ordinary_error)).limit();
      }
    }
    if (evidence() == Evidence::searched && audits.limit.is_set()) list_faults_on_paths(audits);
    // An input of the measured line that now fails stays there, since nothing else may find it.
    for (const Audit& audit : audits.listed) {
      const Tally& tally = audit.rows.front().tally;
      const Input& input = tally.worst.at.input;
      if (tally.breaches.count > 0 && !written_.contains(input) &&
          std::ranges::count(found.line.inputs, input) == 0)
        found.line.inputs.push_back(input);
    }

    add_failures(audits, found);
  }

 private:
  void add_failures(const Audits& audits, Measurement& found) const {
    const std::span<const KnownFailure> known = known_of(file_, operation_, mode_);
    const auto add = [&](std::span<const Audit> some, std::string_view ending,
                         const ProbeHashes& hashes) {
      std::ranges::move(audit_failures(some, ending, hashes, known),
                        std::back_inserter(found.failures));
      for (const Audit& audit : some) found.inputs += audit.rows.front().tally.inputs();
    };
    // Measuring an error allows no wrong sign, though a limit that a person writes does.
    const bool judges_zeros = file_.takes_measured_limit(operation_, mode_) &&
                              (audits.limit.restricted || !audits.limit.correctly_rounded);
    for (const Audit& audit : audits.whole) {
      const Tally& tally = audit.rows.front().tally;
      const bool zeros_fail = judges_zeros && wrong_zeros(tally).count > 0;
      const bool is_sample = &audit == audits.whole.data();
      const std::string_view ending = is_sample ? "" : in_full_run;
      // A whole run has the sample's probes too, and a listed input is known exactly.
      const bool has_probes = is_sample && (tally.breaches.count > 0 || zeros_fail);
      const ProbeHashes hashes = has_probes ? hash_probes(subject_, mode_) : ProbeHashes{};
      add({&audit, 1}, ending, hashes);
      if (zeros_fail) found.failures.push_back(zero_sign_failure(audit, ending, hashes, known));
    }
    add(audits.listed, at_listed_inputs, {});
  }

  /// Sets the limit of `line`, and its worst input.
  Audits audit_under_new_limit(ProfileLine& line) {
    // What C prescribes has one limit, whatever the subject does.
    const bool is_exact = operation_.function->is_exact() || operation_.result_type().is_integer();
    Audits audits = is_exact ? Audits{} : Audits{audit_whole({}), audit_listed({})};
    const Limit lines = file_.limit_with(operation_, mode_, OrdinaryErrors(0).limit());
    const OrdinaryErrors errors = audits.errors_up_to(largest_ordinary_error, lines);
    line.limit = errors.limit();
    if (const std::optional<Input> worst = errors.worst_input()) {
      line.inputs.push_back(*worst);
      listed_.insert(*worst);
    }
    const Limit limit = file_.limit_with(operation_, mode_, errors.limit());
    if (is_exact || limit.restricted || errors.has_others() || audits.have_doubts())
      audits.whole = audit_whole(limit);
    audits.listed = audit_listed(limit);
    audits.limit = limit;
    return audits;
  }

  /// The inputs of the subject's paths change with its compiler, so no digest may depend on them.
  /// They only add one listed input to each binade that fails nowhere else. A measured limit is
  /// that of other inputs, so only an error that is not ordinary counts against it.
  void list_faults_on_paths(Audits& audits) const {
    constexpr int rounds = 4;
    const int shift = binade_group_shift(operation_.argument_type());
    std::set<Encoding> failing;
    const auto note = [&](const Audit& done) {
      for (const Subtotal& binade : done.rows.front().binades) {
        if (binade.tally.breaches.count > 0) failing.insert(binade.first >> shift);
      }
    };
    std::ranges::for_each(audits.whole, note);
    std::ranges::for_each(audits.listed, note);

    const Trial trial{subject_, {mode_}, audits.limit};
    const AuditRequest request{.ranges = full_.ranges};
    Scheduler scheduler({options_.threads}, "");
    Progress progress("", false);
    Audit unreported{operation_, subject_.info(), audits.limit};
    const AuditContext context{trial, request, scheduler, progress, unreported};
    PathRounds paths(context, "path");
    for (int round = 0; round < rounds && paths.has_more(); ++round) {
      const auto parts = paths.run_round();
      if (scheduler.stopped()) throw Stop{scheduler.failure()};
      for (const auto& [first, last, tally] : parts.front()) {
        if (tally.breaches.count == 0 || (file_.takes_measured_limit(operation_, mode_) &&
                                          tally.worst.error <= largest_ordinary_error))
          continue;
        for (const Input& input : {tally.worst.at.input, tally.breaches.first.input}) {
          if (!failing.contains(first >> shift))
            note(audits.listed.emplace_back(audit_one(audits.limit, input)));
        }
      }
    }
  }

  [[nodiscard]] Audit audit_one(const Limit& limit, const Input& input) const {
    return audit(limit, {.list = {input}, .list_name = "at", .list_only = true});
  }

  [[nodiscard]] Audit audit(const Limit& limit, const AuditRequest& request) const {
    Audit done = run_audit({subject_, {mode_}, limit}, request, {options_.threads});
    if (done.failure || done.interrupted) throw Stop{done.failure};
    return done;
  }

  [[nodiscard]] std::vector<Audit> audit_whole(const Limit& limit) const {
    std::vector<Audit> audits{audit(limit, sample_)};
    if (!options_.quick && is_searched(operation_, sample_)) audits.push_back(audit(limit, full_));
    return audits;
  }

  /// They are kept apart from the others, whose digests must not depend on the file's inputs.
  [[nodiscard]] std::vector<Audit> audit_listed(const Limit& limit) const {
    std::vector<Audit> audits;
    audits.reserve(listed_.size());
    for (const Input& input : listed_) audits.push_back(audit_one(limit, input));
    return audits;
  }

  const Subject& subject_;
  const Operation& operation_;
  Mode mode_;
  const Profile& file_;
  MeasureOptions options_;
  AuditRequest sample_;
  AuditRequest full_;
  /// The inputs that follow `at` in the file, and those of them that a person wrote.
  std::set<Input> listed_;
  std::set<Input> written_;
};

std::optional<Measurement> measured(const Subject& subject, Mode mode, const Profile& file,
                                    const MeasureOptions& options, Measurement found) {
  AccuracyRun run(subject, mode, file, options);
  found.line = empty_line(file, subject.operation(), mode, run.evidence());
  try {
    if (found.crash.empty()) run.fill(found);
  } catch (const AccuracyRun::Stop& stop) {
    if (!stop.crash) return std::nullopt;
    found.crash = crash_of(subject, *stop.crash);
  } catch (const SubjectFailure& crash) {
    found.crash = crash_of(subject, crash);
  }
  return found;
}

}  // namespace

std::vector<KnownFailure> Measurement::ids() const {
  std::vector<KnownFailure> all;
  all.reserve(failures.size());
  for (const Failure& failure : failures) all.push_back(failure.id);
  std::ranges::sort(all);
  return all;
}

std::optional<Measurement> measure_accuracy(const Subject& subject, Mode mode, const Profile& file,
                                            const MeasureOptions& options,
                                            const Measurement& rules) {
  // A sample may miss the errors that set a limit or a binade apart. So it does not measure anew
  // what a whole run measured, unless it finds a change.
  const ProfileLine* old = file.measured_line(subject.operation(), mode);
  if (options.update && options.quick && old != nullptr && old->limit &&
      old->evidence != Evidence::quick && file.takes_measured_limit(subject.operation(), mode)) {
    std::optional<Measurement> found =
        measured(subject, mode, file, {.quick = true, .threads = options.threads}, rules);
    if (!found) return found;
    std::vector<KnownFailure> known = old->known;
    std::erase_if(known, [](const KnownFailure& one) { return !was_judged(one, Evidence::quick); });
    if (found->line.evidence == Evidence::quick && found->ids() == known) {
      found->line.limit = old->limit;
      return found;
    }
  }
  return measured(subject, mode, file, options, rules);
}

std::vector<Measurement> measure_rules(std::span<const std::unique_ptr<Subject>> subjects,
                                       const Profile& file, ConformOptions rules) {
  rules.threads = 1;
  std::vector<Measurement> all;
  for (const Conformance& conformance : check_conformance(subjects, rules)) {
    const Subject& subject = *subjects[all.size()];
    Measurement& found =
        all.emplace_back(Measurement{empty_line(file, subject.operation(), {}, Evidence::quick)});
    if (conformance.failure) {
      found.crash = crash_of(subject, *conformance.failure);
    } else {
      found.failures = rule_failures(conformance, known_of(file, subject.operation(), {}));
    }
  }
  return all;
}

}  // namespace fpmath::check
