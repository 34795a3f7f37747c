#include "fpmath/utils/audit/plot/plot_watch.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

#include "fpmath/utils/audit/plot/layout.h"
#include "fpmath/utils/support/hash.h"
#include "fpmath/utils/support/internal_error.h"

namespace fpmath::inline audit {
namespace {

/// By the total order of IEEE 754, so that zeros and NaNs too merge alike in any order.
void widen_to(Extremes<double>& own, Extremes<double> other) {
  if (std::strong_order(other.least, own.least) < 0) own.least = other.least;
  if (std::strong_order(other.greatest, own.greatest) > 0) own.greatest = other.greatest;
}

std::uint64_t take_word(std::span<const std::uint64_t>& words) {
  FPMATH_ASSERT(!words.empty());
  return std::exchange(words, words.subspan(1)).front();
}

}  // namespace

class ColumnSink final : public ErrorSink {
 public:
  explicit ColumnSink(PlotLayout& layout) : layout_(&layout) {}

  bool try_add(const Input& lowest, Encoding highest, std::uint64_t count,
               Extremes<double> errors) override {
    const auto positions = layout_->positions(lowest, highest);
    return positions && try_merge({*positions, errors, count});
  }
  void note_unranked() override { has_unranked_ = true; }

  /// Whether there are unranked errors, the number of columns, and the words of each.
  void append_to(Words& words) const {
    words.insert(words.end(), {has_unranked_ ? 1U : 0U, columns_.size()});
    for (const auto& [cell, column] : columns_) {
      for (const auto [least, greatest] : {column.positions[0], column.positions[1], column.errors})
        words.insert(words.end(), {FPBits(least).bits(), FPBits(greatest).bits()});
      words.push_back(column.inputs);
    }
  }

  /// Merges what `append_to` wrote, and takes that from the front of `words`.
  void merge_from(std::span<const std::uint64_t>& words) {
    const auto next = [&] { return take_word(words); };
    const auto next_pair = [&] {
      return Extremes<double>{std::bit_cast<double>(next()), std::bit_cast<double>(next())};
    };
    if (next() != 0) note_unranked();
    for (std::uint64_t left = next(); left > 0; --left) {
      const bool is_one_cell = try_merge({{next_pair(), next_pair()}, next_pair(), next()});
      FPMATH_ASSERT(is_one_cell);
    }
  }

  /// Moves all that it has into `plot`, and returns the number of its inputs.
  std::uint64_t empty_into(Plot& plot) {
    std::uint64_t inputs = 0;
    for (const auto& [cell, column] : std::exchange(columns_, {})) {
      plot.columns.push_back(column);
      inputs += column.inputs;
    }
    plot.has_unranked = std::exchange(has_unranked_, false);
    return inputs;
  }

 private:
  bool try_merge(const PlotColumn& part) {
    const auto cell = layout_->cell(part.positions);
    if (!cell) return false;
    const auto [entry, is_new] = columns_.try_emplace(*cell, part);
    if (is_new) return true;
    PlotColumn& column = entry->second;
    for (std::size_t k = 0; k < 2; ++k) widen_to(column.positions[k], part.positions[k]);
    widen_to(column.errors, part.errors);
    column.inputs += part.inputs;
    return true;
  }

  PlotLayout* layout_;
  std::map<PlotLayout::Cell, PlotColumn> columns_;
  bool has_unranked_ = false;
};

static thread_local std::vector<ColumnSink>* sinks_of_this_thread = nullptr;

struct PlotWatch::Sinks {
  Sinks(PlotLayout chosen, std::size_t modes)
      : layout(std::move(chosen)), of_mode(modes, ColumnSink(layout)) {}

  PlotLayout layout;
  std::vector<ColumnSink> of_mode;
};

ErrorSink* sink_of_job(std::size_t mode) {
  return sinks_of_this_thread != nullptr ? &sinks_of_this_thread->at(mode) : nullptr;
}

PlotWatch::PlotWatch(const Trial& trial, const AuditRequest& request, Audit& audit,
                     JobObserver* inner)
    : trial_(trial),
      by_(request.plot.by),
      audit_(audit),
      inner_(inner),
      total_(std::make_unique<Sinks>(PlotLayout(trial.operation(), request), trial.modes.size())) {}

PlotWatch::~PlotWatch() = default;

/// A job that was stored without these very columns is run again.
std::string PlotWatch::key() const {
  std::uint64_t hash = hash_of(std::as_bytes(std::span(by_)));
  for (const PlotAxis& axis : total_->layout.axes()) {
    for (const double field : {axis.low, axis.step, axis.tiny})
      hash = hash_word(FPBits(field).bits(), hash);
  }
  return fmt::format("plot {:x}: {}", hash, inner_ != nullptr ? inner_->key() : "");
}

Words PlotWatch::watch(const std::function<void()>& job) const {
  Sinks sinks(total_->layout, trial_.modes.size());
  const auto leave = [](std::vector<ColumnSink>*) { sinks_of_this_thread = nullptr; };
  const std::unique_ptr<std::vector<ColumnSink>, decltype(leave)> running(
      sinks_of_this_thread = &sinks.of_mode, leave);
  const Words inner = inner_ != nullptr ? inner_->watch(job) : (job(), Words{});
  Words words;
  for (const ColumnSink& sink : sinks.of_mode) sink.append_to(words);
  words.insert(words.end(), inner.begin(), inner.end());
  return words;
}

void PlotWatch::collect(std::span<const std::uint64_t> words) {
  for (ColumnSink& sink : total_->of_mode) sink.merge_from(words);
  if (inner_ != nullptr) inner_->collect(words);
}

void PlotWatch::finish_rows() {
  const std::span rows =
      std::span(audit_.rows).subspan(std::exchange(finished_rows_, audit_.rows.size()));
  PlotLayout& layout = total_->layout;
  for (std::size_t mode = 0; mode < trial_.modes.size(); ++mode) {
    const auto row = std::ranges::find(rows, trial_.modes[mode], &Row::mode);
    if (row == rows.end()) continue;
    Plot& plot = row->plot.emplace(Plot{.by = by_, .axes = layout.axes()});
    const std::uint64_t inputs = total_->of_mode[mode].empty_into(plot);
    const std::uint64_t judged = row->tally.judged();
    // A search judges some inputs that its row does not count, such as its fixed samples.
    if (inputs < judged || (inputs > judged && row->method != Method::search)) {
      throw InternalError(fmt::format("the plot of {} has {} inputs, but {} were judged",
                                      trial_.operation().label(), inputs, judged));
    }
    if (judged == 0) continue;
    const Input& worst = row->tally.worst.at.input;
    const auto positions = layout.positions(worst, worst[0]);
    for (std::size_t k = 0; positions && k < plot.axes.size(); ++k)
      plot.worst.push_back((*positions)[k].least);
  }
}

}  // namespace fpmath::inline audit
