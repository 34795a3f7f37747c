#include "fpmath/utils/subject/array_lengths.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "fpmath/utils/subject/worker/heartbeat.h"
#include "fpmath/utils/support/hash.h"

namespace fpmath::inline subject {
namespace {

/// One more element than this overflows a 16-bit index.
constexpr std::size_t longest_block = 1 << 16;
/// The batch of `results_in_all_places` is copies of one input, and then this many others. They
/// fill whole vectors of any width.
constexpr std::size_t other_inputs = 64;
/// That batch has the subject's `batch_size`, which is no less than this.
constexpr std::size_t least_batch_of_copies = 8192;
/// A shorter batch is tried at no other length.
constexpr std::size_t least_retried_batch = 2048;
/// A batch that is not of one input is tried at one more length about once in so many inputs.
constexpr std::size_t inputs_for_one_retry = 1 << 23;

std::uint64_t hash_of_encodings(std::span<const Encoding> encodings) {
  return hash_of(std::as_bytes(encodings));
}

enum class Filling : std::uint8_t { copies, mixed };

/// From the shortest, since a slow function gets only the first.
std::set<std::pair<std::size_t, Filling>> arrays_for_one_input() {
  std::set<std::pair<std::size_t, Filling>> arrays;
  // Every length up to 363, then ever fewer, and each power of two with its neighbours.
  for (std::size_t n = 0; n < longest_block; n += 1 + n * n / (2 * longest_block))
    arrays.emplace(n, Filling::copies);
  for (std::size_t n = 2; n <= longest_block; n *= 2) {
    for (const std::size_t length : {n - 1, n, n + 1}) arrays.emplace(length, Filling::copies);
    // The second of these has a tail for every size of block up to n.
    for (const std::size_t length : {n, n + n / 2 - 1}) arrays.emplace(length, Filling::mixed);
  }
  return arrays;
}

bool has_one_input(const Signature& signature, const Batch& batch) {
  for (std::size_t k = 0; k < signature.arguments().size(); ++k) {
    const auto* column = static_cast<const char*>(batch.arguments[k]);
    const std::size_t size = signature.arguments()[k].bytes();
    if (std::memcmp(column, column + size, (batch.count - 1) * size) != 0) return false;
  }
  return true;
}

/// Calls one array that repeats the batch's inputs. Each repeat starts at a place of its own, so no
/// wrong offset finds the right input throughout. `differs` is told each place in the batch where
/// the array gives another output, and that output.
void call_repeating(const Signature& signature, const Batch& batch, std::size_t length,
                    const BatchFunction& call,
                    const std::function<void(std::size_t, const Output&)>& differs) {
  Columns array(signature);
  array.resize(length);
  Random random(length);
  std::vector<std::pair<std::size_t, Batch>> copies;
  for (std::size_t done = 0; done < length; done += copies.back().second.count) {
    const std::size_t first = random.up_to(batch.count - 1);
    const std::size_t count = std::min(batch.count - first, length - done);
    copies.emplace_back(first, part_of(signature, array.batch(), done, count));
  }
  for (const auto& [first, copy] : copies) {
    const Batch original = part_of(signature, batch, first, copy.count);
    for (std::size_t k = 0; k < signature.arguments().size(); ++k) {
      std::memcpy(const_cast<void*>(copy.arguments[k]), original.arguments[k],
                  copy.count * signature.arguments()[k].bytes());
    }
  }
  call(array.batch());
  for (const auto& [first, copy] : copies) {
    const Batch original = part_of(signature, batch, first, copy.count);
    for (std::size_t k = 0; k < signature.results().size(); ++k) {
      const Type type = signature.results()[k];
      if (std::memcmp(copy.results[k], original.results[k], copy.count * type.bytes()) == 0)
        continue;
      for (std::size_t i = 0; i < copy.count; ++i) {
        if (type.load(copy.results[k], i) != type.load(original.results[k], i))
          differs(first + i, output_at(signature, copy, i));
      }
    }
  }
}

}  // namespace

Random random_for(const Signature& signature, const Batch& batch) {
  return Random(hash_of_encodings(input_at(signature, batch, 0)) + batch.count);
}

std::size_t random_length(Random& random, int low, int high) {
  if (random.up_to(1) == 0) {
    const std::size_t power = std::size_t{1} << (low + random.up_to(high - low));
    return std::max<std::size_t>(power - 1 + random.up_to(2), 1);
  }
  const std::size_t power = std::size_t{1} << (low + random.up_to(high - low - 1));
  return power + random.up_to(power - 1);
}

void try_more_lengths(const Signature& signature, const Batch& batch,
                      std::chrono::steady_clock::time_point start, const BatchFunction& call) {
  using namespace std::chrono_literals;
  const auto has_time = [&](auto limit) {
    return std::chrono::steady_clock::now() - start < limit;
  };
  if (batch.count < least_retried_batch) return;
  std::map<std::size_t, Output> others;
  const Batch copies = part_of(signature, batch, 0, batch.count - other_inputs);
  if (batch.count >= least_batch_of_copies && has_one_input(signature, copies)) {
    // The first half of these are copies.
    const Batch mixed = part_of(signature, batch, copies.count - other_inputs, 2 * other_inputs);
    for (const auto& [length, filling] : arrays_for_one_input()) {
      if (!has_time(5s)) break;
      beat();
      const bool is_mixed = filling == Filling::mixed;
      const auto keep = [&](std::size_t i, const Output& output) {
        // Any copy's place will do, so each output takes one of its own.
        if (!is_mixed || i < other_inputs)
          others.try_emplace(hash_of_encodings(output) % copies.count, output);
      };
      call_repeating(signature, is_mixed ? mixed : copies, length, call, keep);
    }
  } else if (Random random(random_for(signature, batch).next());
             random.up_to(inputs_for_one_retry) < batch.count) {
    // The batch took under half a second, so eight times as many calls do not look like a hang.
    const std::size_t length = std::min(random_length(random, 12, 16), 8 * batch.count + 1);
    if (!has_time(500ms)) return;
    call_repeating(signature, batch, length, call,
                   [&](std::size_t i, const Output& output) { others.try_emplace(i, output); });
  }
  for (const auto& [i, output] : others) {
    for (std::size_t k = 0; k < signature.results().size(); ++k)
      signature.results()[k].store(output[k], batch.results[k], i);
  }
}

std::vector<Encoding> results_in_all_places(const Subject& subject, int output, const Input& input,
                                            std::span<const Input> others, Mode mode) {
  const Signature& signature = subject.operation().signature;
  const Columns alone(signature, {&input, 1});
  subject.call(alone.batch(), mode);
  std::vector results{alone.result(output, 0)};
  if (subject.lanes() == 1) return results;

  std::vector inputs(subject.batch_size(), input);
  const std::size_t copies = inputs.size() - other_inputs;
  for (std::size_t i = 0; i < other_inputs && !others.empty(); ++i)
    inputs[copies + i] = others[i % others.size()];
  const Columns columns(signature, inputs);
  subject.call(columns.batch(), mode);
  for (std::size_t i = 0; i < copies; ++i) {
    const Encoding result = columns.result(output, i);
    if (std::ranges::count(results, result) == 0) results.push_back(result);
  }
  return results;
}

}  // namespace fpmath::inline subject
