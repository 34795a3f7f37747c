#include "fpmath/utils/report/schema/checkpoint.h"

#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "fpmath/utils/audit/search/fixed_sample.h"
#include "fpmath/utils/audit/stored.h"
#include "fpmath/utils/report/schema/writer.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/hash.h"
#include "fpmath/utils/support/input_file.h"

namespace fpmath {
namespace {

std::uint64_t check_of(const std::string& key, const Json& items) {
  const std::string text = key + items.dump();
  return hash_of(std::as_bytes(std::span(text)));
}

/// Everything that decides an audit's results.
Json description(const PlannedAudit& audit) {
  const AuditRequest& request = audit.request;
  const SubjectInfo& info = audit.subject->info();
  Json fields;
  fields["function"] = audit.subject->operation().name();
  fields["library"] = info.library;
  fields["symbol"] = info.symbol;
  fields["library build"] =
      Json::array({info.version, info.build_id, info.target, info.entry_offset});
  fields["number of dependencies"] = info.dependencies.size();
  for (const auto& [file, build] : info.dependencies) fields["build of " + file] = build;
  for (const Mode mode : audit.trial.modes) {
    fields["modes"].push_back(fmt::format("{} {}", name(mode.rounding), name(mode.denormals)));
  }
  fields["limit"] = limit_json(audit.trial.limit);
  Json& ranges = fields["range"] = Json::array();
  for (const Range& range : request.ranges)
    ranges.push_back(describe(range, audit.subject->operation().argument_type(ranges.size())));
  if (audit.trial.excluded) ranges.push_back("except where " + audit.trial.excluded->text());
  fields["oracle"] = request.oracle == Oracle::mpfr ? "mpfr" : "certified";
  fields["seed"] = request.search.seed;
  fields["list of inputs"] = hash_of_list(request.list);
  return fields;
}

/// The key of a line with `hash_of_results` for each audit; an item is empty where there is none.
const char* const behaviour_key = "hashes of fixed results";

Words behaviour_of(const PlannedAudit& audit) {
  const auto hash = hash_of_results(audit.trial, audit.request);
  return hash ? Words{*hash} : Words{};
}

void check_behaviour(const std::string& path, std::span<const PlannedAudit> audits,
                     const std::vector<Words>& recorded) {
  for (std::size_t i = 0; i < std::min(audits.size(), recorded.size()); ++i) {
    const Words now = recorded[i].empty() ? Words{} : behaviour_of(audits[i]);
    if (now.empty() || now == recorded[i]) continue;
    throw Error("'{}' was made when {} of {} gave other results", path,
                audits[i].subject->operation().label(), audits[i].subject->info().library);
  }
}

std::string one_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string job_line(const std::string& key, const Json& items) {
  return one_line(Json::array({key, items, check_of(key, items)}));
}

/// Not an object or an array if the line is not JSON. Copying, comparing and printing JSON recurse,
/// so nesting far past that of any checkpoint is refused.
Json parse_line(const std::string& path, const std::string& line) {
  constexpr int max_depth = 64;
  const auto check_depth = [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > max_depth) throw Error("'{}' is not a checkpoint", path);
    return true;
  };
  return Json::parse(line, check_depth, false);
}

void check_header(const std::string& path, const std::string& line, const Json& expected) {
  const Json header = parse_line(path, line);
  if (!header.is_object() || header.value("kind", Json()) != "checkpoint" ||
      !header.value("audits", Json()).is_array()) {
    throw Error("'{}' is not a checkpoint", path);
  }
  if (header.value("schema", Json()) != json_schema) {
    throw Error("'{}' is a checkpoint of a newer fpmath", path);
  }
  const Json wanted = Json::parse(one_line(expected));
  if (header["audits"].size() != wanted.size()) {
    throw Error("'{}' is the checkpoint of {} audits, not {}", path, header["audits"].size(),
                wanted.size());
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    for (const auto& [key, value] : header["audits"][i].items()) {
      if (wanted[i].value(key, Json()) == value) continue;
      throw Error("'{}' was made with another {}: {}, not {}", path, excerpt(key), one_line(value),
                  one_line(wanted[i].value(key, Json())));
    }
  }
}

}  // namespace

Checkpoint::Checkpoint(const std::string& path, std::span<const PlannedAudit> audits)
    : Checkpoint(
          path,
          [&] {
            std::vector<Json> tasks;
            for (const PlannedAudit& audit : audits) tasks.push_back(description(audit));
            return tasks;
          }(),
          audits) {}

Checkpoint::Checkpoint(const std::string& path, const std::vector<Json>& tasks,
                       std::span<const PlannedAudit> audits)
    : path_(path), claim_(path), file_(std::fopen(path.c_str(), "ae"), std::fclose) {
  if (!file_) throw Error("cannot write '{}': {}", path, std::strerror(errno));
  if (!std::filesystem::is_regular_file(path)) throw Error("'{}' is not a file", path);
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error("another fpmath is using '{}'", path);
  }
  Json header{{"schema", json_schema}, {"kind", "checkpoint"}, {"audits", tasks}};

  std::ifstream input(path);
  std::size_t kept = 0;
  std::string line;
  for (std::size_t number = 1; std::getline(input, line); ++number) {
    if (input.eof() && (number > 1 || one_line(header).starts_with(line))) break;
    kept += line.size() + 1;
    if (number == 1) {
      check_header(path, input.eof() ? "" : line, header["audits"]);
      continue;
    }
    const Json entry = parse_line(path, line);
    if (!entry.is_array() || entry.size() != 3 || !entry[0].is_string() ||
        entry[2] != check_of(entry[0], entry[1])) {
      throw Error("{}:{}: the checkpoint is damaged; delete this line to redo its work", path,
                  number);
    }
    finished_[entry[0]] = entry[1].get<std::vector<Words>>();
  }
  if (const auto recorded = finished_.find(behaviour_key); recorded != finished_.end()) {
    check_behaviour(path, audits, recorded->second);
  } else {
    unsampled_ = audits;
  }
  std::filesystem::resize_file(path, kept);
  if (kept == 0) append(one_line(header));
}

std::vector<Words> Checkpoint::find(const std::string& key) const {
  const auto found = finished_.find(key);
  return found != finished_.end() ? found->second : std::vector<Words>{};
}

std::vector<std::string> Checkpoint::keys(const std::string& prefix) const {
  std::vector<std::string> found;
  for (const auto& [key, items] : finished_) {
    if (key.starts_with(prefix)) found.push_back(key);
  }
  std::ranges::sort(found);
  return found;
}

void Checkpoint::record(const std::string& key, const std::vector<Words>& items) {
  append(job_line(key, items));
  // This waits for the first job, so that a slow subject does not hold that back.
  std::vector<Words> hashes;
  for (const PlannedAudit& audit : std::exchange(unsampled_, {}))
    hashes.push_back(behaviour_of(audit));
  if (!hashes.empty()) append(job_line(behaviour_key, hashes));
}

void Checkpoint::append(const std::string& line) {
  if (std::fputs((line + '\n').c_str(), file_.get()) < 0 || std::fflush(file_.get()) != 0) {
    throw Error("cannot write '{}': {}", path_, std::strerror(errno));
  }
}

}  // namespace fpmath
