#include "fpmath/utils/conform/lanes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "fpmath/utils/inputs/line.h"
#include "fpmath/utils/inputs/probes.h"
#include "fpmath/utils/inputs/range.h"
#include "fpmath/utils/subject/array_lengths.h"
#include "fpmath/utils/support/random.h"
#include "fpmath/utils/verdict/judge.h"

namespace fpmath::inline conform {
namespace {

constexpr std::size_t random_inputs = 1 << 17;
constexpr std::size_t chunk_size = 4096;
/// As one array, it has a tail for each step of a loop from 256 down. A C function of arrays gets
/// it in parts, of which some are short and one has such tails too.
constexpr std::size_t ragged_length = 9 * 256 - 1;

Encoding integer_argument(const Operation& operation, int argument, Ordinal n) {
  const Stretch domain = domain_of(operation, argument);
  return NumberLine(operation.argument_type(argument))
      .encoding(std::clamp(n, domain.first, domain.last));
}

/// The edge cases, and random inputs of which most are of ordinary size.
std::vector<Input> lane_inputs(const Operation& operation, const NumberLine& line) {
  std::vector<Input> inputs = edge_cases(operation);
  Random random(1);
  const Stretch ordinary{line.round(0x1p-20), line.round(0x1p12)};
  for (std::size_t i = 0; i < random_inputs; ++i) {
    const auto pick = [&] {
      const Stretch& from = i % 8 == 0 ? Stretch{0, line.finite().last} : ordinary;
      const Ordinal x = from.at(random.wide_up_to(from.width()));
      return line.encoding(random.up_to(1) == 0 ? x : ~x);
    };
    Input& input = inputs.emplace_back();
    for (int k = 0; k < operation.arity(); ++k) {
      input.at(k) =
          operation.argument_type(k).is_integer()
              ? integer_argument(operation, k, static_cast<Ordinal>(random.up_to(600)) - 300)
              : pick();
    }
  }
  return inputs;
}

Columns results_for(const Subject& subject, std::span<const Input> inputs) {
  Columns columns(subject.operation().signature, inputs);
  subject.call(columns.batch(), {});
  return columns;
}

/// Compares the results of some inputs in other places with those in lane 0 of a vector of copies.
class LaneCheck {
 public:
  /// All four outlive this.
  LaneCheck(const Subject& subject, const Operation& operation, std::span<const Input> inputs,
            std::optional<LaneDependence>& found)
      : subject_(subject),
        operation_(operation),
        lanes_(subject.lanes()),
        inputs_(inputs),
        alone_(results_for(subject, repeated(inputs, lanes_))),
        found_(found) {}

  void in_every_lane() {
    for (std::size_t at = 0; at < inputs_.size() * lanes_; ++at) {
      compare(at / lanes_, alone_, at, [&] {
        return fmt::format("in lane {}, with the same input in the others", at % lanes_);
      });
    }
  }

  /// The neighbour is in lane `turn` of the first vector, and moves on by a lane with each.
  void beside(const Input& neighbour, std::size_t turn) {
    std::vector<Input> mixed;
    std::vector<std::size_t> places;
    for (const Input& input : inputs_) {
      while (mixed.size() % lanes_ == (mixed.size() / lanes_ + turn) % lanes_)
        mixed.push_back(neighbour);
      places.push_back(mixed.size());
      mixed.push_back(input);
    }
    mixed.resize((mixed.size() + lanes_ - 1) / lanes_ * lanes_, neighbour);
    const Columns results = results_for(subject_, mixed);
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      compare(i, results, places[i], [&] {
        return fmt::format("in lane {}, beside {} and other inputs", places[i] % lanes_,
                           fmt::join(operation_.arguments(neighbour), ", "));
      });
    }
  }

  void in_tails() {
    for (const std::size_t length : {std::size_t{1}, ragged_length}) {
      for (std::size_t i = 0; i < inputs_.size(); ++i) {
        const Columns results = results_for(subject_, std::vector(length, inputs_[i]));
        for (std::size_t at = 0; at < length; ++at) {
          compare(i, results, at,
                  [&] { return fmt::format("at index {} of a batch of {} copies", at, length); });
        }
      }
    }
  }

  /// Arrays of many lengths take hundreds of calls, so only one input is tried in them. Its result
  /// is finite and not zero, since a zero or a NaN could hide a wrong element.
  void in_long_arrays() {
    const int output = operation_.result_index();
    std::size_t i = 0;
    while (i + 1 < inputs_.size() &&
           (operation_.result_type().class_of(alone_.result(output, i * lanes_)) &
            nonzero_finite) == 0)
      ++i;
    for (const Encoding result : results_in_all_places(subject_, output, inputs_[i], inputs_, {}))
      compare(i, result, [] { return "in some array of up to 98,303 inputs"; });
  }

 private:
  static std::vector<Input> repeated(std::span<const Input> inputs, std::size_t times) {
    std::vector<Input> all;
    for (const Input& input : inputs) all.insert(all.end(), times, input);
    return all;
  }

  template <std::invocable Place>
  void compare(std::size_t input, const Columns& results, std::size_t at, const Place& place) {
    compare(input, results.result(operation_.result_index(), at), place);
  }

  template <std::invocable Place>
  void compare(std::size_t input, Encoding result, const Place& place) {
    const Encoding expected = alone_.result(operation_.result_index(), input * lanes_);
    if (is_same_result(operation_, inputs_[input], {}, result, expected)) return;
    if (!found_) found_ = {0, inputs_[input], place(), expected, result};
    ++found_->count;
    found_->inputs.insert(inputs_[input]);
  }

  const Subject& subject_;
  const Operation& operation_;
  std::size_t lanes_;
  std::span<const Input> inputs_;
  Columns alone_;
  std::optional<LaneDependence>& found_;
};

}  // namespace

std::optional<LaneDependence> find_lane_dependence(const Subject& subject, int output) {
  const Operation operation = subject.operation().outputs().at(output);
  const NumberLine line(operation.format);
  std::vector<Input> neighbours;
  for (const double x :
       {1e20, 1e6, 200.0, -0.75, 0.0, line.value(5), line.value(line.finite().last),
        static_cast<double>(INFINITY), static_cast<double>(NAN)}) {
    Input& neighbour = neighbours.emplace_back();
    for (int k = 0; k < operation.arity(); ++k) {
      neighbour.at(k) =
          operation.argument_type(k).is_integer()
              ? integer_argument(operation, k, line.round(x) >> line.info().fraction_width())
              : line.encoding(line.round(x));
    }
  }
  const std::vector<Input> inputs = lane_inputs(operation, line);
  std::optional<LaneDependence> found;
  const std::vector<Input> edges = edge_cases(operation);
  LaneCheck(subject, operation, edges, found).in_tails();
  for (std::size_t first = 0; first < inputs.size(); first += chunk_size) {
    const auto some = std::span(inputs).subspan(first, std::min(chunk_size, inputs.size() - first));
    LaneCheck check(subject, operation, some, found);
    check.in_every_lane();
    for (std::size_t turn = 0; turn < neighbours.size(); ++turn)
      check.beside(neighbours[turn], turn);
  }
  LaneCheck(subject, operation, std::span(inputs).last(64), found).in_long_arrays();
  return found;
}

}  // namespace fpmath::inline conform
