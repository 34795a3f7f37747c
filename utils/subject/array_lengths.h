// A function of arrays may be wrong at some lengths only, as in a loop's tail or past a block.
#pragma once

#include <chrono>

#include "fpmath/utils/subject/batch.h"
#include "fpmath/utils/support/random.h"

namespace fpmath::inline subject {

/// A generator that depends on the batch alone. Results may depend on a length, and runs must
/// agree.
[[nodiscard]] Random random_for(const Signature& signature, const Batch& batch);

/// A length from about 2^low to about 2^high, with each binade as likely. Half of them are a power
/// of two or next to one.
[[nodiscard]] std::size_t random_length(Random& random, int low, int high);

/// For a batch that has been computed since `start`: tries its inputs in arrays of up to 65,537
/// elements, which repeat them, and puts each result that differs into the batch.
///
/// A long batch of copies of one input is tried at some 700 lengths, or as many as take five
/// seconds. Any other is tried at one length, about once in 2^23 inputs. `call` computes a batch as
/// one array.
void try_more_lengths(const Signature& signature, const Batch& batch,
                      std::chrono::steady_clock::time_point start, const BatchFunction& call);

}  // namespace fpmath::inline subject
