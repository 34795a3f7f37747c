// The checkpoint of `audit --resume`, which holds only for the same audits of the same code.
#pragma once

#include <set>
#include <span>

#include "fpmath/utils/audit/plan.h"
#include "fpmath/utils/jobs/checkpoint.h"

namespace fpmath::report {

class AuditCheckpoint final : public Checkpoint {
 public:
  /// Throws `Error` if the file was made for other audits, or for other builds of their libraries.
  /// To tell, it may call the subjects. `audits` outlive this.
  AuditCheckpoint(const std::string& path, std::span<const PlannedAudit> audits);

  void record(const std::string& key, const std::vector<Words>& items) override;

 private:
  std::span<const PlannedAudit> audits_;
  /// Whether the file has a hash of some results of each audit.
  bool has_hashes_;
  /// Those of the file's lines that name a library which a call opened.
  std::set<std::string> opened_keys_;
};

}  // namespace fpmath::report
