// `--resume`: a file of finished jobs, one JSON text a line. docs/json.md describes it.
#pragma once

#include <cstdio>
#include <memory>
#include <span>
#include <unordered_map>

#include "fpmath/utils/audit/plan.h"
#include "fpmath/utils/support/file_claim.h"
#include "fpmath/utils/support/json_document.h"

namespace fpmath {

class Checkpoint final : public Journal {
 public:
  /// Reads the file, or starts it. A last line that was cut short is dropped. Throws `Error` if the
  /// file is something else, is in use, or was made for other audits or other builds of their
  /// libraries; it is then left as it was. `audits` outlive this.
  Checkpoint(const std::string& path, std::span<const PlannedAudit> audits);
  /// The same for any tasks. Each is an object of everything that decides its results.
  /// The results of any `audits` among them are sampled too.
  Checkpoint(const std::string& path, const std::vector<Json>& tasks,
             std::span<const PlannedAudit> audits = {});

  [[nodiscard]] std::vector<Words> find(const std::string& key) const override;
  [[nodiscard]] std::vector<std::string> keys(const std::string& prefix) const override;
  void record(const std::string& key, const std::vector<Words>& items) override;

 private:
  void append(const std::string& line);

  std::string path_;
  FileClaim claim_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::unordered_map<std::string, std::vector<Words>> finished_;
  /// The audits, until the file has a hash of some of their results.
  std::span<const PlannedAudit> unsampled_;
};

}  // namespace fpmath
