#include "fpmath/utils/testing/mpfr_match.h"

#include <algorithm>
#include <list>
#include <memory>
#include <utility>

#include "fpmath/utils/support/error.h"
#include "fpmath/utils/testing/call_judge.h"
#include "fpmath/utils/testing/known_results.h"
#include "fpmath/utils/testing/oracle_scope.h"

namespace fpmath::testing {
namespace {

const NamedLibrary* named_library = nullptr;

/// The constructors of shared libraries have run by now, and no test has.
const Denormals denormals_on_loading = current_mode().denormals;

/// Keeps the last few, so that a loop looks nothing up and the modes of an input share a value.
detail::CallJudge& recent_judge(mpfr::Operation operation, const detail::Numbers& arguments,
                                const detail::Numbers& results, double tolerance) {
  thread_local std::list<detail::CallJudge> recent;
  const auto found = std::ranges::find_if(recent, [&](const detail::CallJudge& judge) {
    return judge.is_for(operation, arguments, results, tolerance);
  });
  if (found != recent.end()) return *found;
  if (recent.size() == 8) recent.pop_back();
  return recent.emplace_front(operation, arguments, results, tolerance);
}

}  // namespace

NamedLibrary::NamedLibrary(std::string spec, std::string version)
    : spec_(std::move(spec)),
      version_(std::move(version)),
      outer_(std::exchange(named_library, this)) {}

NamedLibrary::~NamedLibrary() { named_library = outer_; }

const NamedLibrary* NamedLibrary::current() { return named_library; }

Denormals detail::denormals_of_test() {
  return denormals_on_loading == Denormals::ieee || flush_guards > 0 ? current_mode().denormals
                                                                     : Denormals::ieee;
}

detail::Result detail::match_numbers(mpfr::Operation operation, const Numbers& arguments,
                                     const Numbers& results, double tolerance, Rounding rounding) {
  thread_local const auto known = std::make_unique<KnownResults>();
  const auto is_known = [&] {
    // The sign is read from the bits: comparing a NaN would raise a flag.
    const FPBits<double> bits(tolerance);
    return !bits.is_negative() && !bits.is_nan() &&
           known->is_correct(operation, arguments, results, rounding);
  };
  if (is_known()) return ::testing::AssertionSuccess();
  const Mode mode{rounding, denormals_of_test()};
  const OracleScope scope;
  try {
    CallJudge& judge = recent_judge(operation, arguments, results, tolerance);
    known->follow(operation, judge.operation(), arguments, rounding);
    const std::string fault = is_known() ? "" : judge.fault(arguments, results, mode);
    return fault.empty() ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << fault;
  } catch (const Error& error) {
    return ::testing::AssertionFailure() << error.what();
  }
}

void detail::store_correct(mpfr::Operation operation, const Numbers& arguments,
                           const Numbers& results, Rounding rounding) {
  const OracleScope scope;
  recent_judge(operation, arguments, results, 0.5).correct(arguments, results, rounding);
}

}  // namespace fpmath::testing
