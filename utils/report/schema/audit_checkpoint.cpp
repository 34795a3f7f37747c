#include "fpmath/utils/report/schema/audit_checkpoint.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "fpmath/utils/audit/search/fixed_sample.h"
#include "fpmath/utils/audit/stored.h"
#include "fpmath/utils/report/schema/writer.h"
#include "fpmath/utils/subject/native/archive.h"
#include "fpmath/utils/subject/native/debug_info.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

/// The key of a line with `hash_of_results` for each audit; an item is empty where there is none.
const char* const hashes_key = "hashes of fixed results";
/// The start of the key for each library that a call opened. Its build id and its path follow.
constexpr std::string_view opened_key = "opened by a call: ";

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
  fields["mode on loading"] = info.load_effect;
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

std::vector<Json> descriptions(std::span<const PlannedAudit> audits) {
  std::vector<Json> all;
  for (const PlannedAudit& audit : audits) all.push_back(description(audit));
  return all;
}

void upgrade_description(const SubjectInfo& info, Json& stored) {
  // The releases without this field undid any mode that loading set, and knew fewer of a program's
  // files.
  if (stored.emplace("mode on loading", "").second && lower_case(info.library).starts_with("exec:"))
    stored.erase("number of dependencies");
  if (!is_archive(info.file)) return;
  // The more of an archive's functions fpmath knows, the more libraries they may need.
  stored.erase("number of dependencies");
  Json& build = stored["library build"];
  if (build.is_array() && build.size() == 4 && build[1].is_string() && build[1] != info.build_id &&
      is_released_id(info, build[1])) {
    build[1] = info.build_id;
    build[3] = info.entry_offset;
  }
}

Words hash_item(const PlannedAudit& audit) {
  const auto hash = hash_of_results(audit.trial, audit.request);
  return hash ? Words{*hash} : Words{};
}

Dependencies opened_by(std::span<const PlannedAudit> audits) {
  Dependencies all;
  for (const PlannedAudit& audit : audits) all.merge(audit.subject->opened());
  return all;
}

std::string key_of_opened(const std::string& path, const std::string& build) {
  return fmt::format("{}{} {}", opened_key, build, path);
}

/// Throws `Error` unless the library that the key names is still the same. The calls so far may not
/// have opened it, or may have found it in another folder.
void check_opened(const std::string& checkpoint, const std::string& key, const Dependencies& now) {
  const std::size_t space = key.find(' ', opened_key.size());
  const std::string build = key.substr(opened_key.size(), space - opened_key.size());
  const std::filesystem::path path = key.substr(space + 1);
  if (path.empty()) {
    throw Error(
        "'{}' cannot be resumed: a call left another floating-point mode behind, or opened a "
        "library and closed it again",
        checkpoint);
  }
  bool is_other = !now.contains(path) && build_id_of(path) != build;
  for (const auto& [found, its_build] : now) {
    if (std::filesystem::path(found).filename() == path.filename()) is_other = its_build != build;
    if (found == path) break;
  }
  if (is_other) throw Error("'{}' was made with another build of {}", checkpoint, path.string());
}

}  // namespace

AuditCheckpoint::AuditCheckpoint(const std::string& path, std::span<const PlannedAudit> audits)
    : Checkpoint(path, descriptions(audits),
                 [&](std::size_t i, Json& stored) {
                   upgrade_description(audits[i].subject->info(), stored);
                 }),
      audits_(audits),
      has_hashes_(!find(hashes_key).empty()) {
  const std::vector<Words> hashes = find(hashes_key);
  for (std::size_t i = 0; i < std::min(audits.size(), hashes.size()); ++i) {
    const Words now = hashes[i].empty() ? Words{} : hash_item(audits[i]);
    if (now.empty() || now == hashes[i]) continue;
    throw Error("'{}' was made when {} of {} gave other results", path,
                audits[i].subject->operation().label(), audits[i].subject->info().library);
  }
  for (const std::string& key : keys(std::string(opened_key))) opened_keys_.insert(key);
  // A file that has its own line stands in for no other of its name, such as __init__.py.
  Dependencies unrecorded = opened_by(audits);
  std::erase_if(unrecorded, [&](const auto& file) {
    return opened_keys_.contains(key_of_opened(file.first, file.second));
  });
  for (const std::string& key : opened_keys_) check_opened(path, key, unrecorded);
}

void AuditCheckpoint::record(const std::string& key, const std::vector<Words>& items) {
  // A job is never in the file without the libraries that it ran.
  for (const auto& [path, build] : opened_by(audits_)) {
    const auto [line, is_new] = opened_keys_.insert(key_of_opened(path, build));
    if (is_new) Checkpoint::record(*line, {});
  }
  Checkpoint::record(key, items);
  // The hashes wait for the first job, so that a slow subject does not hold that back.
  if (std::exchange(has_hashes_, true)) return;
  std::vector<Words> hashes;
  for (const PlannedAudit& audit : audits_) hashes.push_back(hash_item(audit));
  Checkpoint::record(hashes_key, hashes);
}

}  // namespace fpmath::report
