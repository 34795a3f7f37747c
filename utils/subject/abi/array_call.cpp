#include "fpmath/utils/subject/abi/array_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/subject/abi/fenced_array.h"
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

using Arrays = std::array<void*, most_array_parameters>;
/// At the place of each array. The parameter that holds it comes next.
using Strides = std::array<std::size_t, most_array_parameters>;
constexpr Strides unit_strides{1, 1, 1, 1, 1, 1, 1, 1};

/// Successive numbers give every combination.
Strides strides_for(std::span<const ArrayParameter> parameters, std::size_t number) {
  Strides strides = unit_strides;
  for (std::size_t i = 1; i < parameters.size(); ++i) {
    if (parameters[i].role != ArrayParameter::Role::stride) continue;
    strides.at(i - 1) = 1 + number % widest_stride;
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

/// Calls `use` with a *mark* for elements of `size` bytes: a number that, repeated, is a NaN in
/// each format of that size, with a payload that no function makes. It comes as a character, since
/// the C library fills and searches strings quickly.
template <typename Use>
auto with_mark(std::size_t size, const Use& use) {
  if (size == 1) return use('\xff');
  if (size == 2) return use(char16_t{0x7ffd});
  return use(static_cast<wchar_t>(0xffff'7fff));
}

void fill_with_marks(char* array, std::size_t count, std::size_t size) {
  with_mark(size, [&]<typename Char>(Char mark) {
    std::char_traits<Char>::assign(reinterpret_cast<Char*>(array), count * size / sizeof mark,
                                   mark);
  });
}

bool has_mark(const void* array, std::size_t count, std::size_t size) {
  return with_mark(size, [&]<typename Char>(Char mark) {
    return std::char_traits<Char>::find(static_cast<const Char*>(array), count * size / sizeof mark,
                                        mark) != nullptr;
  });
}

/// How the arrays of one call are laid out.
struct ArrayLayout {
  /// A batch may be shorter, and its last input then fills the arrays up. With 0, it is not used.
  std::size_t length;
  Strides strides = unit_strides;
  /// It chooses the alignments, unless the arrays have one side against a guard.
  std::size_t turn = 0;
  std::optional<Side> guarded{};
  /// The byte that the arrays of results hold before the call; without one, they hold marks.
  std::optional<int> prefill{};
};

/// One call on copies of a batch's columns.
class FencedCall {
 public:
  /// All four outlive this.
  FencedCall(const Signature& signature, std::span<const ArrayParameter> parameters,
             const Batch& batch, const ArrayLayout& layout)
      : signature_(signature),
        parameters_(parameters),
        batch_(batch),
        layout_(layout),
        count_(std::min(batch.count, layout.length)) {}

  void run(void* entry) {
    thread_local std::array<FencedArray, most_array_parameters> fenced;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (parameters_[i].role == ArrayParameter::Role::array) fill(i, place(i, fenced[i]));
    }
    const auto call = [&] {
      call_on_arrays(entry, parameters_, arrays_, layout_.length, layout_.strides);
    };
    if (!layout_.guarded) {
      call();
    } else if (const auto side = guard_touched_by(call, fenced)) {
      fail(fmt::format("read or wrote {}", beyond(*side)), 1);
    }
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (arrays_[i] == nullptr) continue;
      if (const std::string_view where = stray_write(i, fenced[i]); !where.empty())
        fail(fmt::format("wrote {}", where), layout_.strides[i]);
      if (parameters_[i].result < 0) continue;
      copy_elements(static_cast<char*>(batch_.results[parameters_[i].result]), 1,
                    static_cast<const char*>(arrays_[i]), layout_.strides[i], count_, size_of(i));
    }
  }

 private:
  static std::string_view beyond(Side side) {
    return side == Side::end ? "past the end of an array" : "before the start of an array";
  }

  [[nodiscard]] std::size_t size_of(std::size_t i) const {
    return element_bytes(signature_, parameters_[i]);
  }

  /// The gap after an array's last element is no part of it, so a guard takes its place.
  [[nodiscard]] std::size_t bytes_of(std::size_t i) const {
    const std::size_t stride = layout_.strides[i];
    const std::size_t gap = layout_.guarded && layout_.length > 0 ? stride - 1 : 0;
    return (layout_.length * stride - gap) * size_of(i);
  }

  char* place(std::size_t i, FencedArray& room) const {
    if (layout_.guarded) return room.place_against_guard(*layout_.guarded, bytes_of(i));
    // A load waits for an earlier store to the same place in another page, so those places differ.
    constexpr std::size_t stagger = 17 * std::size_t{64};
    return room.place(i * stagger + layout_.turn * (2 * i + 1) * size_of(i) % 64, bytes_of(i));
  }

  void fill(std::size_t i, char* array) {
    arrays_[i] = array;
    const std::size_t size = size_of(i);
    const std::size_t stride = layout_.strides[i];
    if (stride > 1) std::memset(array, FencedArray::filler, bytes_of(i));
    if (const int argument = parameters_[i].argument; argument >= 0) {
      const auto* inputs = static_cast<const char*>(batch_.arguments[argument]);
      copy_elements(array, stride, inputs, 1, count_, size);
      copy_elements(array + count_ * stride * size, stride, inputs + (batch_.count - 1) * size, 0,
                    layout_.length - count_, size);
      return;
    }
    const std::size_t run = stride == 1 ? layout_.length : 1;
    for (std::size_t k = 0; k < layout_.length; k += run) {
      char* const first = array + k * stride * size;
      if (layout_.prefill) std::memset(first, *layout_.prefill, run * size);
      if (!layout_.prefill) fill_with_marks(first, run, size);
    }
  }

  /// Where the call wrote that it should not have, or nothing.
  [[nodiscard]] std::string_view stray_write(std::size_t i, const FencedArray& room) const {
    if (const std::optional<Side> side = room.broken_fence()) return beyond(*side);
    const auto* array = static_cast<const char*>(arrays_[i]);
    const std::size_t size = size_of(i);
    const std::size_t stride = layout_.strides[i];
    const std::size_t gaps = stride == 1 ? 0 : bytes_of(i) / (stride * size);
    for (std::size_t k = 0; k < gaps; ++k) {
      const std::span gap(array + (k * stride + 1) * size, (stride - 1) * size);
      if (std::ranges::count(gap, static_cast<char>(FencedArray::filler)) != std::ssize(gap))
        return "between the strides of an array";
    }
    if (parameters_[i].writable) return {};
    const auto* inputs = static_cast<const char*>(batch_.arguments[parameters_[i].argument]);
    const std::size_t run = stride == 1 ? count_ : 1;
    for (std::size_t k = 0; k < count_; k += run) {
      if (std::memcmp(array + k * stride * size, inputs + k * size, run * size) != 0)
        return "to a const array";
    }
    return {};
  }

  [[noreturn]] void fail(const std::string& deed, std::size_t stride) const {
    throw SubjectFailure(
        fmt::format("{} of length {}{}{}", deed, layout_.length,
                    stride > 1 ? fmt::format(" and stride {}", stride) : "",
                    layout_.length > 0 ? ", whose last input this is" : ", which held no input"),
        input_at(signature_, batch_, batch_.count - 1), mode_of(state_));
  }

  const Signature& signature_;
  std::span<const ArrayParameter> parameters_;
  const Batch& batch_;
  const ArrayLayout& layout_;
  /// The batch's calls that the arrays hold.
  std::size_t count_;
  ControlState state_ = control_state();
  Arrays arrays_{};
};

/// Computes a batch as one array, whose results start as marks. Arithmetic keeps a NaN's payload,
/// so a mark that is left shows a result that was read, or never written. It might pass for a NaN
/// that is due, so a second call, on ordinary numbers, tells what happened.
void call_on_marks(const Signature& signature, void* entry,
                   std::span<const ArrayParameter> parameters, const Batch& batch,
                   ArrayLayout layout) {
  FencedCall(signature, parameters, batch, layout).run(entry);
  for (const ArrayParameter& parameter : parameters) {
    if (parameter.result < 0 || parameter.argument >= 0) continue;
    const Type type = signature.results()[parameter.result];
    void* const results = batch.results[parameter.result];
    if (!has_mark(results, batch.count, type.bytes())) continue;

    Columns second(signature);
    second.resize(batch.count);
    layout.prefill = FencedArray::filler;
    const Batch again{batch.arguments, second.batch().results, batch.count};
    FencedCall(signature, parameters, again, layout).run(entry);
    Encoding unwritten = 0;
    std::memset(&unwritten, FencedArray::filler, sizeof unwritten);
    for (std::size_t k = 0; k < batch.count; ++k) {
      const Encoding result = second.result(parameter.result, k);
      if (result == type.load(results, k) || type.is_nan(result)) continue;
      if (result != type.load(&unwritten)) {
        throw SubjectFailure("gave a result that depends on what its array held before the call",
                             input_at(signature, batch, k), current_mode());
      }
      type.store(result, results, k);
    }
  }
}

/// The calls for one of the lengths that `try_more_lengths` chooses. They are few, so they can vary
/// in more ways than those of a sweep.
void call_in_more_ways(const Signature& signature, void* entry,
                       std::span<const ArrayParameter> parameters, const Batch& batch,
                       std::size_t length) {
  // A maximum ignores a NaN, and so does a minimum. These make a large number of each sign,
  // and the zero of fresh memory.
  constexpr std::array<std::optional<int>, 4> prefills{std::nullopt, 0x7b, 0xfb, 0};
  constexpr std::array<std::optional<Side>, 3> guards{Side::end, Side::start, std::nullopt};
  constexpr std::size_t longest_with_each_guard = 512;
  Random random(length);
  ArrayLayout layout{length, strides_for(parameters, length % 2 == 0 ? length / 2 : 0), length};
  layout.prefill = prefills.at(random.up_to(prefills.size() - 1));
  const std::optional<Side> chosen = guards.at(random.up_to(2));
  for (const std::optional<Side> side : guards) {
    if (length > longest_with_each_guard && side != chosen) continue;
    layout.guarded = side;
    FencedCall(signature, parameters, batch, layout).run(entry);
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
      call_on_marks(signature, entry, parameters, part_of(signature, batch, done, count),
                    {length, strides, turn});
      done += count;
    }
    try_more_lengths(signature, batch, start, [&](const Batch& array) {
      call_in_more_ways(signature, entry, parameters, array.count > 0 ? array : batch, array.count);
    });
  };
}

}  // namespace fpmath::inline subject
