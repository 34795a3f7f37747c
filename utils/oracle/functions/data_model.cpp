#include "fpmath/utils/oracle/functions/data_model.h"

#include "fpmath/utils/oracle/expression/formula.h"
#include "fpmath/utils/oracle/functions/function.h"

namespace fpmath::inline oracle {
namespace {

/// Where `long double` is binary128, only the name tells `expl` from `expf128`.
bool is_for_long_double(const Operation& operation) {
  return operation.format == long_double_format && !spells_formula(operation.name()) &&
         operation.name().find("f128") == std::string::npos;
}

/// Returns whether `part` was there.
bool replace_part(std::string& text, std::string_view part, std::string_view replacement) {
  const std::size_t at = text.find(part);
  if (at != std::string::npos) text.replace(at, part.size(), replacement);
  return at != std::string::npos;
}

}  // namespace

std::string DataModel::c_name(Type type) const {
  if (type == long_double && type.width() > 64) return "long double";
  const bool needs_more = narrow_long && (type == Integer::int64 || type == Integer::uint64);
  return std::string(type.c_name()) + (needs_more ? " long" : "");
}

Operation in_model(const Operation& operation, DataModel model) {
  if (model == DataModel{} || spells_formula(operation.name())) return operation;
  const Function* function = operation.function;
  const FormatId format = is_for_long_double(operation) ? model.long_double : operation.format;
  FormatId result = function->narrows() ? operation.result_type().format() : format;
  std::string prototype(function->prototype);
  if (replace_part(prototype, "long double", "R")) result = model.long_double;
  if (model.narrow_long) {
    if (prototype.starts_with("long(")) replace_part(prototype, "long", "int");
    replace_part(prototype, ", long)", ", int)");
  }
  Operation own(function, format, result, operation.name());
  own.signature = Signature(prototype, format, result);
  return own;
}

}  // namespace fpmath::inline oracle
