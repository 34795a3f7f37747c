// The parts of the function table, and what their entries share.
#pragma once

#include <initializer_list>
#include <vector>

#include "fpmath/utils/oracle/functions/function.h"

namespace fpmath::inline oracle {

inline constexpr unsigned on_every_device = in_cuda | in_hip | in_opencl;

/// Rounding to integers, taking numbers apart, comparisons, NaN payloads and arithmetic.
[[nodiscard]] std::vector<Function> exact_functions();
[[nodiscard]] std::vector<Function> complex_functions();

/// Adds a C function with several results, each given by its name and its function. They share the
/// other fields of `call`, which say what C asks of the call and where it is built in.
inline void add_call(std::vector<Function>& table, const Function& call,
                     std::initializer_list<std::pair<std::string_view, Function>> results) {
  int index = 0;
  for (const auto& [output, function] : results) {
    Function& entry = table.emplace_back(function);
    entry.same_as = function.name;
    entry.name = call.name;
    entry.ending = call.ending;
    entry.prototype = call.prototype;
    entry.rules = call.rules;
    entry.devices = call.devices;
    entry.output = output;
    entry.result_index = index++;
  }
}

}  // namespace fpmath::inline oracle
