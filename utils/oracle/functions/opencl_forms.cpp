// Where the specification's "Edge Case Behavior" and its table of functions go beyond C.
#include "fpmath/utils/oracle/functions/opencl_forms.h"

#include <algorithm>
#include <list>
#include <mutex>

#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/oracle/mpfr/exact_values.h"

namespace fpmath::inline oracle {
namespace {

/// Makes an integer result 0 where C leaves it open. The quick form `form` does that too.
void store_zero_if_open(Function& function, Quick form) {
  function.value = [value = function.value](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    const int ternary = value(y, x, mode);
    return mpfr_nan_p(y) ? mpfr_set_si(y, 0, mode) : ternary;
  };
  function.quick = form;
}

void store_zero_at_poles(Function& sign_of_gamma) {
  sign_of_gamma.value = [value = sign_of_gamma.value](mpfr_ptr y, const Call& x, mpfr_rnd_t mode) {
    const bool is_pole = mpfr_integer_p(x[0]) != 0 && mpfr_sgn(x[0]) <= 0;
    return is_pole ? mpfr_set_si(y, 0, mode) : value(y, x, mode);
  };
  sign_of_gamma.quick = Quick::opencl_sign_of_gamma;
}

/// A function for each of the call's results, or none if C's will do.
std::vector<Function> opencl_functions(const Operation& operation) {
  std::vector<Function> results;
  for (const Operation& output : operation.outputs()) results.push_back(*output.function);
  const std::string& name = operation.function->name;
  Function& last = results.back();
  if (name == "frexp") {
    store_zero_if_open(last, Quick::opencl_frexp_exponent);
  } else if (name == "remquo") {
    last.value = exact_values::quotient(7);
    last.match = Match::seven_low_bits;
    store_zero_if_open(last, Quick::opencl_quotient);
  } else if (name == "lgamma_r") {
    store_zero_at_poles(last);
  } else if (name == "rint") {
    last.value = exact_values::to_integer(MPFR_RNDN);
    last.quick = Quick::roundeven;
    last.reads_rounding = false;
  } else if (name == "nextafter") {
    last.special_cases.insert(
        last.special_cases.begin(),
        {{zeros}, {.may_skip_subnormals = true, .raises = Raises::at_the_ends}});
  } else {
    return {};
  }
  return results;
}

}  // namespace

const Operation& opencl_form(const Operation& operation) {
  struct Form {
    Operation original;
    std::vector<Function> functions;
    Operation operation;
  };
  static std::mutex mutex;
  static std::list<Form> forms;

  std::vector<Function> functions = opencl_functions(operation);
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): operations are never temporary.
  if (functions.empty()) return operation;
  const std::scoped_lock lock(mutex);
  const auto known = std::ranges::find(forms, operation, &Form::original);
  if (known != forms.end()) return known->operation;
  Form& form = forms.emplace_back(Form{operation, std::move(functions), operation});
  form.operation.function = &form.functions[operation.result_index()];
  return form.operation;
}

}  // namespace fpmath::inline oracle
