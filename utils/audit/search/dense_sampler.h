// The many samples of a box that no cluster of the SIMD comparer serves: those of an exact
// operation, a wide format, a complex function, a later argument or a huge angle.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fpmath/utils/audit/search/box.h"
#include "fpmath/utils/audit/value_runner.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline audit {

class DenseSampler {
 public:
  /// It adds to a tally for each mode. If `for_mpfr` is set, it puts its inputs there instead.
  /// All four outlive this.
  DenseSampler(const Trial& trial, const Box& box, std::span<Tally> tallies,
               std::vector<Input>* for_mpfr);

  /// Samples all over the box, if the operation is exact, and says whether it is.
  bool add_exact();
  /// Takes up to `count` values of one argument around `centre`, and says whether a model allowed
  /// that.
  bool add_around(const Input& centre, std::uint32_t count);
  /// Whether only a stride that resonates with π has a model for many inputs around `centre`.
  [[nodiscard]] bool turns_fast_at(const Input& centre) const;

  /// Checks the tallies, to which all was added.
  void check() const;

 private:
  [[nodiscard]] std::optional<ModelRequest> request_for(const Input& centre, int argument);
  void add_along(const WideModel& model, const ModelRequest& request, std::uint32_t count);
  /// Makes the calls in every mode and gives their judge, unless they are for MPFR.
  [[nodiscard]] ValueRunner* make_calls(std::size_t count);

  const Trial& trial_;
  const Operation& operation_;
  const Box& box_;
  std::span<Tally> tallies_;
  std::vector<Input>* for_mpfr_;
  Random random_;
  Calls calls_;
  std::optional<ValueRunner> runner_;
};

}  // namespace fpmath::inline audit
