#include "fpmath/utils/audit/listed.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include "fpmath/utils/audit/list_runner.h"
#include "fpmath/utils/audit/stored.h"

namespace fpmath::inline audit {
namespace {

/// A job gives the words of a tally for each mode, and then perhaps the bits of each input's error.
struct ListItem {
  Words words;
};

Words to_words(const ListItem& item) { return item.words; }
void from_words(std::span<const std::uint64_t> words, ListItem& item) {
  item.words.assign(words.begin(), words.end());
}

std::vector<ListItem> judge_group(const Trial& trial, std::span<const Input> sorted, Oracle oracle,
                                  bool with_errors) {
  std::vector<Tally> tallies(trial.modes.size());
  Words errors(sorted.size());
  // The bits of numbers from 0 up are in their order.
  const auto note = [&](const Input& input, double error) {
    std::uint64_t& bits = errors[std::ranges::lower_bound(sorted, input) - sorted.begin()];
    bits = std::max<std::uint64_t>(
        bits, std::bit_cast<std::uint32_t>(static_cast<float>(std::abs(error))));
  };
  run_list(trial, {sorted.begin(), sorted.end()}, oracle, tallies,
           with_errors ? note : std::function<void(const Input&, double)>());
  std::vector<ListItem> items;
  items.reserve(tallies.size() + 1);
  for (const Tally& tally : tallies) items.push_back({audit::to_words(tally)});
  if (with_errors) items.push_back({errors});
  return items;
}

std::vector<std::vector<Subtotal>> judge_in_groups(const AuditContext& context,
                                                   std::vector<Input> inputs,
                                                   std::string_view job_name, std::size_t job_size,
                                                   std::map<Input, double>* errors) {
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

  const auto results = context.scheduler.run<ListItem>({
      .count = groups.size(),
      .key =
          [&](std::size_t i) { return fmt::format("{} {:x}", job_name, hash_of_list(groups[i])); },
      .run =
          [&](std::size_t i, int) {
            return judge_group(trial, groups[i], context.request.oracle_for_lists(),
                               errors != nullptr);
          },
  });

  std::vector<std::vector<Subtotal>> parts(trial.modes.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (std::size_t mode = 0; mode < std::min(results[i].size(), parts.size()); ++mode) {
      Tally tally;
      audit::from_words(results[i][mode].words, tally);
      parts[mode].push_back({groups[i].front()[0], groups[i].back()[0], tally});
      context.audit.exact_calls += tally.exact_calls;
    }
    if (errors == nullptr || results[i].empty()) continue;
    const Words& bits = results[i].back().words;
    for (std::size_t k = 0; k < std::min(bits.size(), groups[i].size()); ++k)
      (*errors)[groups[i][k]] = std::bit_cast<float>(static_cast<std::uint32_t>(bits[k]));
  }
  return parts;
}

}  // namespace

std::vector<std::vector<Subtotal>> judge_list(const AuditContext& context,
                                              std::vector<Input> inputs, std::string_view job_name,
                                              std::size_t job_size) {
  return judge_in_groups(context, std::move(inputs), job_name, job_size, nullptr);
}

std::vector<std::vector<Subtotal>> judge_each(const AuditContext& context,
                                              std::map<Input, double>& errors,
                                              std::string_view job_name) {
  const auto inputs = std::views::keys(errors);
  return judge_in_groups(context, {inputs.begin(), inputs.end()}, job_name, 512, &errors);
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
