#include "fpmath/utils/jobs/checkpoint.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/hash.h"
#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/whole_file.h"

namespace fpmath::inline jobs {
namespace {

std::uint64_t check_of(const std::string& key, const Json& items) {
  const std::string text = key + items.dump();
  return hash_of(std::as_bytes(std::span(text)));
}

std::string one_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string record_line(const std::string& key, const std::vector<Words>& items) {
  // The check covers the key as it is written, which differs if it is not UTF-8.
  const std::string written = Json::parse(one_line(key));
  return one_line(Json::array({written, items, check_of(written, items)}));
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

void check_header(const std::string& path, const std::string& line, const Json& expected,
                  const Checkpoint::Upgrade& upgrade) {
  Json header = parse_line(path, line);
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
    Json& stored = header["audits"][i];
    if (!stored.is_object()) throw Error("'{}' is not a checkpoint", path);
    if (upgrade) upgrade(i, stored);
    for (const auto& [key, value] : stored.items()) {
      if (wanted[i].value(key, Json()) == value) continue;
      throw Error("'{}' was made with another {}: {}, not {}", path, excerpt(key), one_line(value),
                  one_line(wanted[i].value(key, Json())));
    }
  }
}

}  // namespace

Checkpoint::Checkpoint(const std::string& path, const std::vector<Json>& tasks,
                       const Upgrade& upgrade)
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
      check_header(path, input.eof() ? "" : line, header["audits"], upgrade);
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
  whole_lines_ = kept;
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
  return found;
}

void Checkpoint::record(const std::string& key, const std::vector<Words>& items) {
  append(record_line(key, items));
}

void Checkpoint::replace(const std::string& prefix, const std::string& key,
                         const std::vector<Words>& items) {
  if (const auto bytes = std::exchange(whole_lines_, {}))
    std::filesystem::resize_file(path_, *bytes);
  // A record starts with its key, in quotes.
  std::string start = '[' + one_line(prefix);
  start.pop_back();
  std::string text;
  std::ifstream input(path_);
  for (std::string line; std::getline(input, line);) {
    if (!line.starts_with(start)) text.append(line) += '\n';
  }
  if (!input.eof()) throw Error("cannot read '{}': {}", path_, std::strerror(errno));
  text.append(record_line(key, items)) += '\n';

  // The new file is locked before it takes the name.
  std::string next_path = claim_.target().string() + ".XXXXXX";
  const int descriptor = mkostemp(next_path.data(), O_APPEND | O_CLOEXEC);
  decltype(file_) next(descriptor < 0 ? nullptr : fdopen(descriptor, "a"), std::fclose);
  if (next) flock(descriptor, LOCK_EX | LOCK_NB);
  const auto permissions = static_cast<mode_t>(std::filesystem::status(path_).permissions());
  if (!next || !write_whole(descriptor, text) || fchmod(descriptor, permissions) != 0 ||
      fsync(descriptor) != 0 || std::rename(next_path.c_str(), claim_.target().c_str()) != 0) {
    const std::string cause = std::strerror(errno);
    if (next) unlink(next_path.c_str());
    throw Error("cannot write '{}': {}", path_, cause);
  }
  file_ = std::move(next);
}

void Checkpoint::append(const std::string& line) {
  if (const auto bytes = std::exchange(whole_lines_, {}))
    std::filesystem::resize_file(path_, *bytes);
  if (std::fputs((line + '\n').c_str(), file_.get()) < 0 || std::fflush(file_.get()) != 0) {
    throw Error("cannot write '{}': {}", path_, std::strerror(errno));
  }
}

}  // namespace fpmath::inline jobs
