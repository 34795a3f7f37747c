#include "fpmath/utils/testing/checks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cfenv>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "fpmath/utils/subject/observation.h"
#include "fpmath/utils/subject/wording.h"
#include "fpmath/utils/testing/call_judge.h"
#include "fpmath/utils/testing/oracle_scope.h"

namespace fpmath::testing::detail {
namespace {

std::string flags_text(int flags) {
  return flags == 0 ? "none" : fmt::format("{}", fmt::join(flag_names(flags), ", "));
}

/// Fails with the messages of whichever failed.
Result both(const Result& first, const Result& second) {
  if (first) return second;
  if (second) return first;
  return ::testing::AssertionFailure() << first.message() << '\n' << second.message();
}

bool is_same_result(const Number& a, const Number& b) {
  const Type type = type_of(a);
  const Type other = type_of(b);
  if (type == other) {
    // The bits in memory, since several of x87's may stand for one number.
    const std::size_t bytes = type == FormatId::x87 ? 10 : type.bytes();
    if (std::memcmp(a.address, b.address, bytes) == 0) return true;
  }
  const OracleScope scope;
  const Real x = type.exact(type.load(a.address));
  const Real y = other.exact(other.load(b.address));
  if (mpfr_nan_p(x.get()) && mpfr_nan_p(y.get())) return true;
  return type != other && mpfr_equal_p(x, y) != 0 && mpfr_signbit(x.get()) == mpfr_signbit(y.get());
}

std::string numbers_text(const Numbers& numbers) {
  std::vector<std::string> texts;
  for (const Number& number : numbers.all()) {
    const Type type = type_of(number);
    texts.push_back(type.text(type.load(number.address)));
  }
  return texts.size() == 1 ? texts[0] : fmt::format("({})", fmt::join(texts, ", "));
}

}  // namespace

Result compare(std::string_view text, const Numbers& expected, const Numbers& actual,
               bool should_equal) {
  if (std::ranges::equal(expected.all(), actual.all(), is_same_result) == should_equal) {
    return ::testing::AssertionSuccess();
  }
  const Mode mode = current_mode();
  const OracleScope scope;
  return ::testing::AssertionFailure() << fmt::format(
             "{}, {}: got {}, expected {}{}", text, mode_text(mode), numbers_text(actual),
             should_equal ? "" : "anything but ", numbers_text(expected));
}

Result has_flags(int promised, Others others, int flags) {
  const int raised = std::fetestexcept(FE_ALL_EXCEPT);
  const int seen = others == Others::refused || flags == 0 ? raised : raised & flags;
  if (seen == flags || (promised & MATH_ERREXCEPT) == 0) return ::testing::AssertionSuccess();
  const NeutralScope neutral;
  return ::testing::AssertionFailure()
         << fmt::format("flags raised: {}; expected: {}", flags_text(raised), flags_text(flags));
}

Result take_errno(int promised, int expected) {
  const int actual = std::exchange(errno, 0);
  if (actual == expected || (promised & MATH_ERRNO) == 0) return ::testing::AssertionSuccess();
  const NeutralScope neutral;
  return ::testing::AssertionFailure()
         << fmt::format("errno is {}, expected {}", errno_name(actual), errno_name(expected));
}

Result with_flags(int promised, Others others, int flags, const Check& check) {
  std::feclearexcept(FE_ALL_EXCEPT);
  const Result value = check();
  return both(value, has_flags(promised, others, flags));
}

Result in_rounding(RoundingMode mode, const Check& check) {
  const ForceRoundingMode scope(mode);
  return check();
}

Result in_all_roundings(const Check& check) {
  Result all = ::testing::AssertionSuccess();
  for (const Rounding rounding : all_roundings) {
    const ScopedMode scope(rounding);
    all = both(all, check());
  }
  return all;
}

}  // namespace fpmath::testing::detail
