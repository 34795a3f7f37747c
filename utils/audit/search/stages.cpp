#include "fpmath/utils/audit/search/stages.h"

#include <fmt/format.h>

#include <bit>

#include "fpmath/utils/audit/stored.h"
#include "fpmath/utils/support/hash.h"

namespace fpmath::inline audit {

Stages::Stages(const AuditContext& context)
    : context_(context), hashes_(context.trial.modes.size()) {}

void Stages::note(std::uint64_t inputs, const std::function<Tally(std::size_t mode)>& seen) {
  if (inputs < next_) return;
  next_ = inputs + inputs / 8 + 1;
  for (std::size_t mode = 0; mode < hashes_.size(); ++mode) {
    const Tally tally = seen(mode);
    std::uint64_t hash = hash_of(std::as_bytes(std::span(tally.histogram)));
    hash = hash_of(std::as_bytes(std::span(tally.fingerprint)), hash);
    hashes_[mode] += fmt::format("{:016x} ", hash);
  }
}

Row Stages::row(std::size_t mode) const {
  const SearchOptions& search = context_.request.search;
  const Trial& trial = context_.trial;
  std::uint64_t options = hash_word(search.seed, hash_of_list(search.recalled));
  options = hash_of(std::as_bytes(std::span(&context_.request.oracle, 1)), options);
  // This number changes whenever the same options come to lead to other inputs.
  constexpr std::uint64_t sampling = 2;
  options = hash_word(sampling, options);
  // The limit decides whether hard cases are tried.
  options = hash_word(std::bit_cast<std::uint64_t>(trial.limit.max_ulp), options);
  options = hash_word(trial.limit.correctly_rounded ? 1 : 0, options);
  for (const auto [rounding, denormals] : trial.modes) {
    options = hash_word(static_cast<std::uint64_t>(rounding), options);
    options = hash_word(static_cast<std::uint64_t>(denormals), options);
  }
  return {fmt::format("stages {:016x}", options), hashes_[mode], Method::list, trial.modes[mode]};
}

}  // namespace fpmath::inline audit
