// Subjects with known faults, and the comparison of the certified oracle with plain MPFR.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>

#include "fpmath/utils/audit/audit.h"
#include "fpmath/utils/audit/sweep/sweep.h"
#include "fpmath/utils/oracle/mpfr/exact.h"
#include "fpmath/utils/oracle/proof/certify.h"
#include "fpmath/utils/subject/native/cpu_subject.h"
#include "fpmath/utils/support/random.h"

namespace fpmath {

template <Format F>
std::unique_ptr<Subject> subject_of(const std::string& name, const std::function<F(F)>& function) {
  return std::make_unique<CpuSubject>(
      find_operation(name), SubjectInfo{"test"}, [=](const Batch& batch) {
        for (std::size_t i = 0; i < batch.count; ++i) {
          static_cast<F*>(batch.results[0])[i] =
              function(static_cast<const F*>(batch.arguments[0])[i]);
        }
      });
}

std::vector<Mode> every_mode();

std::vector<std::string> unary_names(FormatId format);

/// Correct for some runs of inputs, a step or two off for others, and wild for the rest.
/// One thread at a time may call it.
std::unique_ptr<Subject> noisy_float_subject(const Operation& operation);

/// The counts, examples and breaches must be equal, and the worst errors nearly so.
void expect_same_verdicts(Tally fast, const Tally& plain, const std::string& where);

/// Sweeps the pieces, which are in order, with both oracles in every mode.
void expect_oracles_agree(const Operation& operation, const std::vector<Piece>& pieces,
                          const Limit& limit);

/// A seeded piece of binary32 in one of every `stride` binades, and one around each threshold.
std::vector<Piece> seeded_pieces(const Operation& operation, std::uint32_t stride,
                                 std::uint32_t size);

}  // namespace fpmath
