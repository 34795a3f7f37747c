// A function of arrays may be wrong at some lengths only, as in a loop's tail or past a block.
#pragma once

#include <chrono>

#include "fpmath/utils/subject/subject.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline subject {

/// A generator that depends on the batch alone. Results may depend on a length, and runs must
/// agree.
[[nodiscard]] Random random_for(const Signature& signature, const Batch& batch);

/// A length from about 2^low to about 2^high, with each binade as likely. Half of them are a power
/// of two or next to one.
[[nodiscard]] std::size_t random_length(Random& random, int low, int high);

/// For a batch that has been computed since `start`: tries its inputs in arrays of up to 98,303
/// elements, which repeat them with no period, and puts each result that differs into the batch.
///
/// The batch of `results_in_all_places` is tried at some 700 lengths from 0 on, or as many as take
/// five seconds. Any other is tried at one length, about once in 2^23 inputs. `call` computes a
/// batch as one array.
void try_more_lengths(const Signature& signature, const Batch& batch,
                      std::chrono::steady_clock::time_point start, const BatchFunction& call);

/// Each value that the input gives for result number `output`, that of a lone call first. There are
/// several only if they depend on the lane, or on the place in an array. Among copies of itself, an
/// input cannot show that a function reads the wrong element, so long arrays also mix it with up to
/// 64 of `others`.
[[nodiscard]] std::vector<Encoding> results_in_all_places(const Subject& subject, int output,
                                                          const Input& input,
                                                          std::span<const Input> others, Mode mode);

}  // namespace fpmath::inline subject
