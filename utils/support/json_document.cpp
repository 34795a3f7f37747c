#include "fpmath/utils/support/json_document.h"

#include <cmath>

#include "fpmath/utils/support/machine.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::inline support {

Json json_document(std::string_view kind) {
  return {{"schema", json_schema},
          {"kind", kind},
          {"environment",
           {{"fpmath", FPMATH_VERSION},
            {"cpu", cpu_name()},
            {"simd", simd_target()},
            {"compiler", compiler_name()},
            {"command", command_line()}}}};
}

Json json_figure(double x) {
  if (std::isnan(x)) return "nan";
  return std::isinf(x) ? Json(hex(x)) : Json(x);
}

std::string json_text(const Json& document) {
  return document.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace fpmath::inline support
