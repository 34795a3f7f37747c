// `--resume`: a file of finished jobs, one JSON text a line. docs/internals/stored-files.md
// describes it.
#pragma once

#include <cstdio>
#include <map>
#include <memory>

#include "fpmath/utils/jobs/scheduler.h"
#include "fpmath/utils/support/file_claim.h"
#include "fpmath/utils/support/json_document.h"

namespace fpmath::inline jobs {

class Checkpoint {
 public:
  /// Puts a stored task, which an earlier release may have described, into today's terms. The file
  /// keeps its own.
  using Upgrade = std::function<void(std::size_t task, Json& stored)>;

  /// Reads the file, or starts it. Each task is an object of everything that decides its results.
  /// Throws `Error` if the file is something else, is in use, or has another value for a field of
  /// a task; it is then left as it was.
  Checkpoint(const std::string& path, const std::vector<Json>& tasks, const Upgrade& upgrade = {});

  virtual ~Checkpoint() = default;

  /// Empty if the job is not recorded.
  [[nodiscard]] std::vector<Words> find(const std::string& key) const;
  /// Those that start with `prefix`, sorted.
  [[nodiscard]] std::vector<std::string> keys(const std::string& prefix) const;
  virtual void record(const std::string& key, const std::vector<Words>& items);
  /// Puts one record in place of all whose keys start with `prefix`, atomically.
  void replace(const std::string& prefix, const std::string& key, const std::vector<Words>& items);

 private:
  void append(const std::string& line);

  std::string path_;
  FileClaim claim_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::map<std::string, std::vector<Words>> finished_;
  /// The bytes before a last line that was cut short. The first new line drops the rest.
  std::optional<std::size_t> whole_lines_;
};

}  // namespace fpmath::inline jobs
