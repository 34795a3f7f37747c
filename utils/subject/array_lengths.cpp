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

std::uint64_t hash_of_encodings(std::span<const Encoding> encodings) {
  return hash_of(std::as_bytes(encodings));
}

/// Every length up to 363, then ever fewer, and each power of two with its neighbours.
std::set<std::size_t> lengths_for_one_input() {
  std::set<std::size_t> lengths;
  for (std::size_t n = 1; n < longest_block; n += 1 + n * n / (2 * longest_block))
    lengths.insert(n);
  for (std::size_t n = 2; n <= longest_block; n *= 2) lengths.insert({n - 1, n, n + 1});
  return lengths;
}

bool has_one_input(const Signature& signature, const Batch& batch) {
  for (std::size_t k = 0; k < signature.arguments().size(); ++k) {
    const auto* column = static_cast<const char*>(batch.arguments[k]);
    const std::size_t size = signature.arguments()[k].bytes();
    if (std::memcmp(column, column + size, (batch.count - 1) * size) != 0) return false;
  }
  return true;
}

/// Calls one array that repeats the batch's inputs. `differs` is told each place in the batch where
/// that gives another output, and the output.
void call_repeating(const Signature& signature, const Batch& batch, std::size_t length,
                    const BatchFunction& call,
                    const std::function<void(std::size_t, const Output&)>& differs) {
  Columns array(signature);
  array.resize(length);
  std::vector<Batch> copies;
  for (std::size_t done = 0; done < length; done += batch.count)
    copies.push_back(part_of(signature, array.batch(), done, std::min(batch.count, length - done)));
  for (const Batch& copy : copies) {
    for (std::size_t k = 0; k < signature.arguments().size(); ++k) {
      std::memcpy(const_cast<void*>(copy.arguments[k]), batch.arguments[k],
                  copy.count * signature.arguments()[k].bytes());
    }
  }
  call(array.batch());
  for (const Batch& copy : copies) {
    for (std::size_t k = 0; k < signature.results().size(); ++k) {
      const Type type = signature.results()[k];
      if (std::memcmp(copy.results[k], batch.results[k], copy.count * type.bytes()) == 0) continue;
      for (std::size_t i = 0; i < copy.count; ++i) {
        if (type.load(copy.results[k], i) != type.load(batch.results[k], i))
          differs(i, output_at(signature, copy, i));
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
  if (batch.count < 2048) return;
  std::map<std::size_t, Output> others;
  if (batch.count >= 8192 && has_one_input(signature, batch)) {
    for (const std::size_t length : lengths_for_one_input()) {
      if (!has_time(5s)) break;
      beat();
      // Any place will do, so each output takes one of its own.
      call_repeating(signature, batch, length, call, [&](std::size_t, const Output& output) {
        others.try_emplace(hash_of_encodings(output) % batch.count, output);
      });
    }
  } else if (Random random(random_for(signature, batch).next());
             random.up_to(1 << 23) < batch.count) {
    // So limited, the call takes less time than counts as a hang.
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

}  // namespace fpmath::inline subject
