#include "fpmath/utils/hard/built_in_lists.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <sstream>
#include <string_view>

#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::inline hard {
namespace {

struct ListFile {
  std::string_view name;
  std::string_view text;
};

const std::vector<ListFile>& list_files() {
  static const std::vector<ListFile> files{
#include "built_in_lists.inc"
  };
  return files;
}

void add_negatives(BuiltInList& list) {
  const auto negated = [](Ordinal x) { return -1 - x; };
  list.range.first = negated(list.range.last);
  for (const Ordinal x : std::vector(list.cases)) list.cases.push_back(negated(x));
  for (const Stretch& ends : std::vector(list.families))
    list.families.push_back({negated(ends.last), negated(ends.first)});
}

BuiltInList parse_list(const Operation& operation, std::string_view text) {
  std::istringstream words{std::string(text.substr(text.find('\n')))};
  BuiltInList list;
  std::string label;
  std::string bounds;
  bool is_mirrored = false;
  std::size_t count = 0;
  words >> label >> label >> bounds >> label >> list.bits >> label >> is_mirrored >> label >> count;
  list.range = parse_range(operation, bounds).stretches.front();

  const NumberLine line(operation.argument_type());
  for (std::string word; words >> word;) {
    const double x = std::strtod(word.c_str(), nullptr);
    list.cases.push_back(line.ordinal(std::bit_cast<std::uint64_t>(x)));
  }
  FPMATH_ASSERT(list.cases.size() >= count && (list.cases.size() - count) % 2 == 0);
  for (std::size_t i = count; i < list.cases.size(); i += 2)
    list.families.push_back({list.cases[i], list.cases[i + 1]});
  list.cases.resize(count);
  if (is_mirrored) add_negatives(list);
  return list;
}

}  // namespace

std::vector<std::string> built_in_list_names() {
  std::vector<std::string> names;
  for (const ListFile& file : list_files()) names.emplace_back(file.name);
  return names;
}

std::optional<BuiltInList> built_in_list(const Operation& operation) {
  const Function& function = *operation.function;
  const Type binary64(FormatId::binary64);
  if (function.expression || operation.argument_type() != binary64 ||
      operation.result_type() != binary64)
    return std::nullopt;
  const std::string& name = function.same_as.empty() ? function.name : function.same_as;
  const auto file = std::ranges::find(list_files(), name, &ListFile::name);
  if (file == list_files().end()) return std::nullopt;
  return parse_list(operation, file->text);
}

}  // namespace fpmath::inline hard
