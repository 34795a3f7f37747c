#pragma once

#include <map>

#include "fpmath/utils/audit/context.h"

namespace fpmath::inline audit {

/// For each mode, the parts that cover `inputs`, in order. MPFR judges each input, and repeats
/// count again. A part has at most `job_size` inputs.
[[nodiscard]] std::vector<std::vector<Subtotal>> judge_list(const AuditContext& context,
                                                            std::vector<Input> inputs,
                                                            std::string_view job_name = "list",
                                                            std::size_t job_size = 2048);

/// Judges the keys of `errors` as `judge_list` does, and gives each its largest error in any mode.
[[nodiscard]] std::vector<std::vector<Subtotal>> judge_each(const AuditContext& context,
                                                            std::map<Input, double>& errors,
                                                            std::string_view job_name);

/// For each mode, the row of `inputs` whose verdicts are `parts`.
[[nodiscard]] std::vector<Row> list_rows(const Trial& trial, const std::string& name,
                                         std::span<const Input> inputs,
                                         const std::vector<std::vector<Subtotal>>& parts);

/// Judges the request's hard cases.
void audit_list(const AuditContext& context);

}  // namespace fpmath::inline audit
