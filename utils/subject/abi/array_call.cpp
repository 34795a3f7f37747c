#include "fpmath/utils/subject/abi/array_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/subject/array_lengths.h"
#include "fpmath/utils/subject/subject.h"

namespace fpmath::inline subject {
namespace {

/// Every batch starts with these. Lengths at random follow.
constexpr std::array<std::uint16_t, 37> first_lengths{
    1024, 1,  2,  3,  4,  5,  6,  7,  8,  9,  1023, 10, 11, 12, 13, 14, 15, 16, 17,
    18,   19, 20, 21, 22, 23, 24, 25, 26, 27, 28,   29, 30, 31, 32, 33, 34, 35};
constexpr std::size_t widest_stride = 3;
constexpr std::size_t whole_vectors = 64;

/// What surrounds the arrays, and what a result holds until it is written. In every format it is an
/// ordinary number, which a function changes.
constexpr int filler = 0xc1;
constexpr std::size_t fence = 256;

/// An array between two fences.
class FencedArray {
 public:
  char* place(std::size_t offset, std::size_t bytes) {
    // The spare room keeps a longer overrun away from other data.
    constexpr std::size_t spare = 1 << 15;
    storage_.resize(std::max(storage_.size(), (bytes + spare) / sizeof(Line)));
    start_ = reinterpret_cast<char*>(storage_.data()) + fence + offset;
    bytes_ = bytes;
    std::memset(start_ - fence, filler, fence);
    std::memset(start_ + bytes, filler, fence);
    return start_;
  }

  [[nodiscard]] bool is_intact_before() const { return is_intact(start_ - fence); }
  [[nodiscard]] bool is_intact_after() const { return is_intact(start_ + bytes_); }

 private:
  static bool is_intact(const char* from) {
    return from[0] == static_cast<char>(filler) && std::memcmp(from, from + 1, fence - 1) == 0;
  }

  struct alignas(64) Line {
    std::array<char, 64> bytes;
  };

  std::vector<Line> storage_;
  char* start_ = nullptr;
  std::size_t bytes_ = 0;
};

using Arrays = std::array<void*, most_array_parameters>;
/// At the place of each array. The parameter that holds it comes next.
using Strides = std::array<std::size_t, most_array_parameters>;
constexpr Strides unit_strides{1, 1, 1, 1, 1, 1, 1, 1};

/// Successive numbers give every combination.
Strides strides_for(std::span<const ArrayParameter> parameters, std::size_t number) {
  Strides strides = unit_strides;
  for (std::size_t i = 1; i < parameters.size(); ++i) {
    if (parameters[i].role != ArrayParameter::Role::stride) continue;
    strides[i - 1] += number % widest_stride;
    number /= widest_stride;
  }
  return strides;
}

/// Both ABIs pass integers and pointers alike, and let a caller pass more than is read.
void call_on_arrays(void* entry, std::span<const ArrayParameter> parameters, const Arrays& arrays,
                    std::size_t count, const Strides& strides = unit_strides) {
  using Word = std::uintptr_t;
  std::array<Word, most_array_parameters> w{};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    using enum ArrayParameter::Role;
    const auto role = parameters[i].role;
    w[i] = role == array            ? reinterpret_cast<Word>(arrays[i])
           : role == length_pointer ? reinterpret_cast<Word>(&count)
           : role == stride         ? strides[i - 1]
                                    : count;
  }
  reinterpret_cast<void (*)(Word, Word, Word, Word, Word, Word, Word, Word)>(entry)(
      w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]);
}

std::size_t element_bytes(const Signature& signature, const ArrayParameter& parameter) {
  return parameter.result >= 0 ? signature.results()[parameter.result].bytes()
                               : signature.arguments()[0].bytes();
}

/// Copies `count` elements of `size` bytes. The strides are in elements.
void copy_elements(char* to, std::size_t to_stride, const char* from, std::size_t from_stride,
                   std::size_t count, std::size_t size) {
  if (to_stride == 1 && from_stride == 1)
    return static_cast<void>(std::memcpy(to, from, count * size));
  for (std::size_t k = 0; k < count; ++k)
    std::memcpy(to + k * to_stride * size, from + k * from_stride * size, size);
}

/// What an array holds before a call. The batch's last input fills it up to `length`.
void fill_array(char* array, const ArrayParameter& parameter, const Batch& batch,
                std::size_t length, std::size_t stride, std::size_t size) {
  if (parameter.argument < 0 || stride > 1) std::memset(array, filler, length * stride * size);
  if (parameter.argument < 0) return;
  const auto* inputs = static_cast<const char*>(batch.arguments[parameter.argument]);
  copy_elements(array, stride, inputs, 1, batch.count, size);
  copy_elements(array + batch.count * stride * size, stride, inputs + (batch.count - 1) * size, 0,
                length - batch.count, size);
}

/// Where a call wrote that it should not have, or nothing.
std::string_view stray_write(const FencedArray& fenced, const char* array,
                             const ArrayParameter& parameter, const Batch& batch,
                             std::size_t stride, std::size_t size) {
  if (!fenced.is_intact_after()) return "past the end of an array";
  if (!fenced.is_intact_before()) return "before the start of an array";
  for (std::size_t k = 0; stride > 1 && k < batch.count; ++k) {
    const std::span gap(array + (k * stride + 1) * size, (stride - 1) * size);
    if (std::ranges::count(gap, static_cast<char>(filler)) != std::ssize(gap))
      return "between the strides of an array";
  }
  if (parameter.writable) return {};
  const auto* inputs = static_cast<const char*>(batch.arguments[parameter.argument]);
  const std::size_t step = stride == 1 ? batch.count : 1;
  for (std::size_t k = 0; k < batch.count; k += step) {
    if (std::memcmp(array + k * stride * size, inputs + k * size, step * size) != 0)
      return "to a const array";
  }
  return {};
}

/// One call of `length` elements, for a batch that may be shorter. `turn` chooses the alignments.
void call_fenced(const Signature& signature, void* entry,
                 std::span<const ArrayParameter> parameters, const Batch& batch, std::size_t length,
                 const Strides& strides, std::size_t turn) {
  thread_local std::vector<FencedArray> fenced(most_array_parameters);
  Arrays arrays{};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].role != ArrayParameter::Role::array) continue;
    const std::size_t size = element_bytes(signature, parameters[i]);
    char* const array = fenced[i].place(turn * (2 * i + 1) * size % 64, length * strides[i] * size);
    arrays[i] = array;
    fill_array(array, parameters[i], batch, length, strides[i], size);
  }
  call_on_arrays(entry, parameters, arrays, length, strides);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (arrays[i] == nullptr) continue;
    const auto* array = static_cast<const char*>(arrays[i]);
    const std::size_t size = element_bytes(signature, parameters[i]);
    const std::string_view where =
        stray_write(fenced[i], array, parameters[i], batch, strides[i], size);
    if (!where.empty()) {
      const std::string stride = strides[i] > 1 ? fmt::format(" and stride {}", strides[i]) : "";
      throw SubjectFailure(
          fmt::format("wrote {} of length {}{}, whose last input this is", where, length, stride),
          input_at(signature, batch, batch.count - 1), current_mode());
    }
    if (parameters[i].result < 0) continue;
    copy_elements(static_cast<char*>(batch.results[parameters[i].result]), 1, array, strides[i],
                  batch.count, size);
  }
}

/// Which parameters a call changes, with numbers of many sizes in every array.
std::vector<bool> changed_by_a_call(void* entry, std::span<const ArrayParameter> parameters) {
  std::vector<FencedArray> fenced(parameters.size());
  const auto byte = [](std::size_t i) {
    return static_cast<char>(0x3d + i / 16 % 5 + i / 80 % 2 * 0x80);
  };
  constexpr std::size_t bytes = whole_vectors * sizeof(UInt128);
  Arrays arrays{};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    arrays[i] = fenced[i].place(0, bytes);
    for (std::size_t k = 0; k < bytes; ++k) static_cast<char*>(arrays[i])[k] = byte(k + 16 * i);
  }
  const ScopedMode restore(Mode{});
  call_on_arrays(entry, parameters, arrays, whole_vectors);
  std::vector<bool> changed(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    for (std::size_t k = 0; k < bytes; ++k) {
      if (static_cast<char*>(arrays[i])[k] != byte(k + 16 * i)) changed[i] = true;
    }
  }
  return changed;
}

}  // namespace

std::vector<ArrayParameter> assign_columns(const Signature& signature, void* entry,
                                           std::vector<ArrayParameter> parameters) {
  const auto results = std::ssize(signature.results());
  std::vector<bool> is_result(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) is_result[i] = parameters[i].writable;
  if (std::ranges::count(is_result, true) > results) {
    const std::vector<bool> changed = changed_by_a_call(entry, parameters);
    // If that does not tell either, the last arrays are the results.
    const bool tells = std::ranges::count(changed, true) == results;
    auto left = results;
    for (std::size_t i = parameters.size(); i-- > 0;) {
      is_result[i] = is_result[i] && (tells ? changed[i] : left-- > 0);
    }
  }
  using Role = ArrayParameter::Role;
  const bool in_place = std::ranges::count(parameters, Role::array, &ArrayParameter::role) ==
                        std::ssize(signature.arguments());
  int argument = 0;
  int result = 0;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].role != Role::array) continue;
    if (is_result[i]) parameters[i].result = result++;
    if (!is_result[i] || in_place) parameters[i].argument = argument++;
  }
  return parameters;
}

BatchFunction bare_array_kernel(const Signature& signature, void* entry,
                                std::vector<ArrayParameter> parameters) {
  return [signature, entry, parameters = std::move(parameters)](const Batch& batch) {
    Arrays arrays{};
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const auto [role, writable, argument, result] = parameters[i];
      if (argument >= 0) arrays[i] = const_cast<void*>(batch.arguments[argument]);
      if (argument >= 0 && result >= 0) {
        std::memcpy(batch.results[result], arrays[i], batch.count * signature.results()[0].bytes());
      }
      if (result >= 0) arrays[i] = batch.results[result];
    }
    call_on_arrays(entry, parameters, arrays, batch.count);
  };
}

BatchFunction array_kernel(const Signature& signature, void* entry,
                           std::vector<ArrayParameter> parameters) {
  const std::size_t repeats = strides_for(parameters, 1) == unit_strides ? 1 : 2;
  return [signature, entry, repeats, parameters = std::move(parameters)](const Batch& batch) {
    // The first strides that are not all 1 are 3 and 2.
    constexpr std::size_t first_strides = 5;
    if (batch.count == 0) return;
    const auto start = std::chrono::steady_clock::now();
    Random random = random_for(signature, batch);
    for (std::size_t done = 0, call = 0; done < batch.count; ++call) {
      const std::size_t turn = call / repeats;
      const std::size_t count = std::min<std::size_t>(
          turn < first_lengths.size() ? first_lengths[turn] : random_length(random, 5, 12),
          batch.count - done);
      const bool is_padded = call == 0 && batch.signals.run != tail_run;
      const std::size_t length =
          is_padded ? (count + whole_vectors - 1) / whole_vectors * whole_vectors : count;
      const Strides strides =
          call % repeats == 0 ? unit_strides : strides_for(parameters, first_strides + turn);
      call_fenced(signature, entry, parameters, part_of(signature, batch, done, count), length,
                  strides, turn);
      done += count;
    }
    try_more_lengths(signature, batch, start, [&](const Batch& array) {
      const Strides strides =
          array.count % 2 == 0 ? strides_for(parameters, array.count / 2) : unit_strides;
      call_fenced(signature, entry, parameters, array, array.count, strides, array.count);
    });
  };
}

}  // namespace fpmath::inline subject
