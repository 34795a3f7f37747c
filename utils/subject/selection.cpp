#include "fpmath/utils/subject/selection.h"

#include <algorithm>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline subject {

Type find_format(const std::string& text) {
  const std::string wanted = lower_case(text);
  std::vector<std::string> names;
  for (const Type type : all_types()) {
    const bool has_aliases = type == type.format() && !wanted.empty();
    if (wanted == names.emplace_back(type.format_name()) ||
        (has_aliases && std::ranges::count(layout_of(type.format()).aliases, wanted) > 0))
      return type;
  }
  throw unknown_name("format", text, names);
}

void require_format(FormatId format, FormatId long_double) {
  if (format == FormatId::x87 && long_double != format) {
    throw Error("this machine lacks the {} format: its long double is {}", name(format),
                name(long_double));
  }
}

std::vector<std::string> left_out_notes(std::span<const LeftOut> functions) {
  std::vector<std::string> notes;
  for (const LeftOut& one : functions)
    notes.push_back(fmt::format("{} is left out: {}", one.function, one.cause));
  return notes;
}

Selection select_subjects(std::span<const std::string> specs,
                          std::span<const std::unique_ptr<Library>> libraries,
                          std::span<const std::string> functions,
                          std::span<const std::string> formats) {
  Selection selection{{}, functions.size() == 1 && functions[0] == "all"};
  std::vector<Operation> operations;
  if (selection.is_all) operations.assign(all_operations().begin(), all_operations().end());
  for (const std::string& function : functions.subspan(selection.is_all ? 1 : 0)) {
    if (function == "all") throw Error("'all' cannot be combined with other functions");
    const Operation operation = find_operation(function);
    if (std::ranges::count(operations, operation) == 0) operations.push_back(operation);
  }
  std::vector<Type> kept;
  for (const std::string& text : formats)
    require_format(kept.emplace_back(find_format(text)).format());

  for (const Operation& operation : operations) {
    for (const Type type : {Type(operation.format), operation.result_type()})
      require_format(type.format());
    if (!kept.empty() && std::ranges::count(kept, operation.type) == 0) {
      if (selection.is_all) continue;
      throw Error("{} is {}, which --format leaves out", operation.name(),
                  operation.type.format_name());
    }
    for (std::size_t i = 0; i < libraries.size(); ++i) {
      const std::unique_ptr<Library>& library = libraries[i];
      if (selection.is_all && !library->has(operation)) continue;
      try {
        for (const Operation& output : operation.outputs())
          selection.subjects.push_back(library->subject(output));
      } catch (const Error& unfit) {
        // An export may have a function's name and another's type.
        if (!selection.is_all || library->exports().empty()) throw;
        selection.left_out.push_back({operation.name(), specs[i], unfit.what()});
      }
    }
  }
  return selection;
}

}  // namespace fpmath::inline subject
