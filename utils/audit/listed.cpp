#include "fpmath/utils/audit/listed.h"

#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/audit/list_runner.h"
#include "fpmath/utils/audit/stored.h"

namespace fpmath::inline audit {

std::vector<std::vector<Subtotal>> judge_list(const AuditContext& context,
                                              std::vector<Input> inputs, std::string_view job_name,
                                              std::size_t job_size) {
  const Trial& trial = context.trial;
  const int shift = binade_group_shift(trial.operation().argument_type());
  std::ranges::sort(inputs);
  std::vector<std::span<const Input>> groups;
  for (const Input& input : inputs) {
    if (groups.empty() || groups.back().size() == job_size ||
        groups.back().front()[0] >> shift != input[0] >> shift) {
      groups.emplace_back(&input, 0);
    }
    groups.back() = {groups.back().data(), groups.back().size() + 1};
  }

  const auto results = context.scheduler.run<Tally>({
      .count = groups.size(),
      .key =
          [&](std::size_t i) { return fmt::format("{} {:x}", job_name, hash_of_list(groups[i])); },
      .run =
          [&](std::size_t i, int) {
            std::vector<Tally> tallies(trial.modes.size());
            run_list(trial, {groups[i].begin(), groups[i].end()},
                     *judge_for(trial.operation(), trial.limit), tallies);
            return tallies;
          },
  });

  std::vector<std::vector<Subtotal>> parts(trial.modes.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (std::size_t mode = 0; mode < results[i].size(); ++mode) {
      parts[mode].push_back({groups[i].front()[0], groups[i].back()[0], results[i][mode]});
      context.audit.exact_calls += results[i][mode].exact_calls;
    }
  }
  return parts;
}

std::vector<Row> list_rows(const Trial& trial, const std::string& name,
                           std::span<const Input> inputs,
                           const std::vector<std::vector<Subtotal>>& parts) {
  const std::string bounds = fmt::format("list {:016x}", hash_of_list(inputs));
  const std::size_t due = trial.excluded ? trial.excluded->others(inputs).size() : inputs.size();
  std::vector<Row> rows;
  for (std::size_t mode = 0; mode < parts.size(); ++mode) {
    Row& row = rows.emplace_back(Row{name, bounds, Method::list, trial.modes[mode]});
    summarise(trial, parts[mode], true, row);
    row.partial = row.tally.inputs() < due;
  }
  return rows;
}

void audit_list(const AuditContext& context) {
  const std::vector<Input>& inputs = context.request.list;
  for (Row& row :
       list_rows(context.trial, context.request.list_name, inputs, judge_list(context, inputs)))
    context.audit.rows.push_back(std::move(row));
}

}  // namespace fpmath::inline audit
