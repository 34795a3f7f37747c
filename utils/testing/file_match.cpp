#include "fpmath/utils/testing/file_match.h"

#include <fmt/format.h>

#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "fpmath/utils/inputs/case_file.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/testing/call_judge.h"
#include "fpmath/utils/testing/oracle_scope.h"

namespace fpmath::testing::detail {

Result match_cases(mpfr::Operation operation, const std::string& path, const Numbers& arguments,
                   const Numbers& results, const std::function<void()>& call, double tolerance,
                   std::span<const Rounding> roundings) {
  const Denormals denormals = current_mode().denormals;
  const Denormals allowed = denormals_of_test();
  const NeutralScope neutral;
  std::optional<CallJudge> judge;
  std::vector<Input> inputs;
  try {
    const OracleScope scope;
    const Operation& found = judge.emplace(operation, arguments, results, tolerance).operation();
    inputs = std::move(read_case_file(path, {&found, 1}).inputs.front());
    if (inputs.empty()) throw Error("{} has no input for {}", path, found.name());
  } catch (const Error& error) {
    return ::testing::AssertionFailure() << error.what();
  }

  constexpr std::size_t most_shown = 5;
  std::size_t failures = 0;
  std::string shown;
  for (const Input& input : inputs) {
    for (const Rounding rounding : roundings) {
      for (std::size_t i = 0; const Number& argument : arguments.all()) {
        type_of(argument).store(input[i++], argument.address);
      }
      for (const Number& result : results.all())
        std::memset(result.address, unwritten_byte, result.bytes);
      {
        const ScopedMode scope(Mode{rounding, denormals});
        call();
      }
      const OracleScope scope;
      const std::string fault = judge->fault(arguments, results, {rounding, allowed});
      if (!fault.empty() && ++failures <= most_shown) shown += "\n" + fault;
    }
  }
  if (failures == 0) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << fmt::format("{}: {} of {} calls fail{}", path, failures,
                                                      inputs.size() * roundings.size(), shown);
}

}  // namespace fpmath::testing::detail
