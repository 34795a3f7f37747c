#include "fpmath/utils/check/check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/support/progress.h"
#include "fpmath/utils/support/sort_unique.h"

namespace fpmath::check {

// A measurement is stored and sent as JSON in its binary form, CBOR: the number of bytes, and then
// eight of them to a word, from the lowest.

static Words to_words(const Measurement& found) {
  nlohmann::json failures = nlohmann::json::array();
  for (const auto& [id, text, call, again, is_traced, can_be_known] : found.failures)
    failures.push_back({id.rule, id.count, id.digest, text, call, again, is_traced, can_be_known});
  const DataModel model = found.line.model;
  const std::vector<std::uint8_t> bytes = nlohmann::json::to_cbor(
      nlohmann::json::array({measured_text(found.line), failures, found.crash, found.inputs,
                             model.long_double, model.narrow_long}));
  Words words(1 + (bytes.size() + 7) / 8);
  words[0] = bytes.size();
  for (std::size_t i = 0; i < bytes.size(); ++i)
    words[1 + i / 8] |= std::uint64_t{bytes[i]} << i % 8 * 8;
  return words;
}

static void from_words(std::span<const std::uint64_t> words, Measurement& found) {
  std::vector<std::uint8_t> bytes;
  for (std::size_t i = 0; 1 + i / 8 < words.size() && i < words[0]; ++i)
    bytes.push_back(static_cast<std::uint8_t>(words[1 + i / 8] >> i % 8 * 8));
  const nlohmann::json stored = nlohmann::json::from_cbor(bytes);
  const DataModel model{stored.at(4), stored.at(5)};
  found = {parse_profile_line(profile_words(stored.at(0).get<std::string>()), model),
           {},
           stored.at(2),
           stored.at(3)};
  for (const nlohmann::json& one : stored.at(1)) {
    found.failures.push_back(
        {{one.at(0), one.at(1), one.at(2)}, one.at(3), one.at(4), one.at(5), one.at(6), one.at(7)});
  }
}

Check::Check(std::vector<std::unique_ptr<Subject>> subjects, const Profile& file,
             CheckOptions options)
    : subjects_(std::make_shared<decltype(subjects)>(std::move(subjects))),
      file_(file),
      options_(std::move(options)) {
  for (Subjects rest = *subjects_; !rest.empty(); rest = rest.subspan(functions_.back().size())) {
    const Subject& first = *rest.front();
    functions_.push_back(rest.first(first.operation().outputs().size()));
    for (const Mode mode : modes_of(first.operation().name())) first.require(mode);
  }
  std::ranges::sort(functions_, {}, [](Subjects one) { return one[0]->operation().name(); });
}

std::vector<PlannedAudit> Check::identity() const {
  std::vector<PlannedAudit> audits;
  for (const std::unique_ptr<Subject>& subject : *subjects_)
    audits.push_back({{subjects_, subject.get()}, {*subject, {Mode{}}, {}}, {}});
  return audits;
}

std::vector<Mode> Check::modes_of(const std::string& function) const {
  std::vector<Mode> modes = options_.modes;
  modes.emplace_back();
  for (const std::string& named : {function, std::string("*")}) {
    for (const ProfileLine& line : file_.lines_of(named)) modes.push_back(line.mode());
  }
  sort_unique(modes, [](Mode mode) { return std::pair(mode.denormals, mode.rounding); });
  return modes;
}

std::string Check::job_key(Subjects function) const {
  const std::string& name = function[0]->operation().name();
  std::string key = fmt::format("{}{}{}, errno {}", name, options_.measure.quick ? " quick" : "",
                                options_.measure.update ? " update" : "",
                                static_cast<int>(options_.rules.errno_policy));
  for (const Mode mode : modes_of(name)) {
    for (const auto& subject : function) {
      const std::optional<Limit> limit = file_.limit(subject->operation(), {}, mode);
      key += fmt::format("; {}: {}", mode_text(mode), limit ? limit_text(*limit) : "no line");
    }
  }
  for (const ProfileLine& line : file_.lines_of(name))
    key += fmt::format("; {}", fmt::join(profile_words(file_.text()[line.place]), " "));
  return key;
}

Measurements Check::run(const Workers& workers) const {
  Scheduler scheduler(workers, fmt::format("check {} ", Profile::version));
  Progress progress("check", workers.show_progress);
  // Roughly the share of the time that goes to C's rules.
  const double rules_share = options_.measure.quick ? 0.15 : 0.01;

  const auto rules = scheduler.run<Measurement>({
      .count = functions_.size(),
      .key = [&](std::size_t i) { return "rules " + job_key(functions_[i]); },
      .run = [&](std::size_t i,
                 int) { return measure_rules(functions_[i], file_, options_.rules); },
      .on_progress = [&](double done) { progress.show(rules_share * done); },
  });
  const auto audit_function = [&](std::size_t i, int) {
    std::vector<Measurement> all;
    for (std::size_t result = 0; result < rules[i].size(); ++result) {
      const Subject& subject = *functions_[i][result];
      for (const Mode mode : modes_of(subject.operation().name())) {
        std::optional<Measurement> found =
            measure_accuracy(subject, mode, file_, options_.measure,
                             mode == Mode{} ? rules[i][result] : Measurement{});
        // A job with no items counts as not done.
        if (!found) return std::vector<Measurement>{};
        all.push_back(std::move(*found));
      }
    }
    return all;
  };
  // An audit restarts the library's workers, so no other may be running.
  auto audits = scheduler.run<Measurement>({
      .count = functions_.size(),
      .key = [&](std::size_t i) { return "audits " + job_key(functions_[i]); },
      .run = audit_function,
      .one_at_a_time = true,
      .on_progress = [&](double done) { progress.show(rules_share + (1 - rules_share) * done); },
  });

  Measurements result;
  for (std::size_t i = 0; i < functions_.size(); ++i) {
    if (audits[i].empty()) continue;
    result.functions[functions_[i][0]->operation().name()] = std::move(audits[i]);
  }
  result.interrupted = scheduler.stopped() || result.functions.size() < functions_.size();
  return result;
}

}  // namespace fpmath::check
