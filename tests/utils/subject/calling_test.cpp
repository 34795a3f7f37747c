#include "fpmath/utils/subject/abi/calling.h"

#include <gtest/gtest.h>

#include "fpmath/utils/inputs/number.h"
#include "fpmath/utils/subject/selection.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {
namespace {

/// The results, as text, of calling `function` on 3, 5, 7 and 11, as far as it takes them.
template <typename Callee>
std::string results_of(std::string_view prototype, FormatId format, Callee* function,
                       FormatId result_format = FormatId::binary32) {
  const Signature signature(prototype, format, result_format);
  std::array<Input, 3> inputs{};
  const std::array numbers{"3", "5", "7", "11"};
  for (std::size_t k = 0; k < signature.arguments().size(); ++k) {
    inputs[1][k] = parse_number(numbers[k], signature.arguments()[k]).value_or(0);
  }
  const Columns columns(signature, inputs);
  kernel_for(signature, reinterpret_cast<void*>(function))(columns.batch());
  std::string text;
  for (int k = 0; k < std::ssize(signature.results()); ++k) {
    text += signature.results()[k].decimal_text(columns.result(k, 1)) + ' ';
  }
  return text;
}

template <typename T, typename Complex>
void expect_every_shape(FormatId format) {
  SCOPED_TRACE(name(format));
  EXPECT_EQ(results_of("T(T, T, T)", format, +[](T x, T y, T z) { return x * y - z; }), "8 ");
  EXPECT_EQ(results_of("R(T, T)", format, +[](T x, T y) { return float(x - y); }), "-2 ");
  EXPECT_EQ(results_of("T(int, T)", format, +[](int n, T x) { return x - T(n); }), "2 ");
  EXPECT_EQ(results_of("long(T, long)", format, +[](T x, long n) { return long(x) - n; }), "-2 ");
  EXPECT_EQ(
      results_of("T(T, long double)", format, +[](T x, long double y) { return x - T(y); }), "-2 ");
  const auto quotient = +[](T x, T y, int* n) { return *n = -int(y), x; };
  EXPECT_EQ(results_of("T(T, T, int*)", format, quotient), "3 -5 ");
  const auto both = +[](T x, T* a, T* b) { *a = x + 1, *b = -x; };
  EXPECT_EQ(results_of("void(T, T*, T*)", format, both), "4 -3 ");
  const auto pointed = +[](const T* x, const T* y) { return int(*x - *y); };
  EXPECT_EQ(results_of("int(const T*, const T*)", format, pointed), "-2 ");
  const auto part = +[](Complex z) { return __real__ z - __imag__ z; };
  EXPECT_EQ(results_of("T(complex T)", format, part), "-2 ");
  const auto product = +[](Complex a, Complex b) { return a * b + a; };
  EXPECT_EQ(results_of("complex T(complex T, complex T)", format, product), "-31 73 ");
}

TEST(Calling, FollowsTheAbiForEveryShape) {
  expect_every_shape<float, __complex__ float>(FormatId::binary32);
  expect_every_shape<double, __complex__ double>(FormatId::binary64);
  expect_every_shape<long double, __complex__ long double>(long_double_format);
#if defined(__x86_64__) && !defined(__clang__)
  using Complex128 [[gnu::mode(TC)]] = __complex__ float;
  expect_every_shape<__float128, Complex128>(FormatId::binary128);
#endif
}

TEST(Formats, ThatTheMachineLacksAreRefusedByName) {
  require_format(FormatId::x87, FormatId::x87);
  require_format(FormatId::binary128, FormatId::binary128);
  try {
    require_format(FormatId::x87, FormatId::binary128);
    FAIL() << "x87 was accepted";
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "this machine lacks the x87 format: its long double is binary128");
  }
}

}  // namespace
}  // namespace fpmath
