// Results from any number of documents, arranged as every form of the report shows them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/report/assessment.h"
#include "fpmath/utils/report/schema/results.h"

namespace fpmath::report {

struct Column {
  std::string library;
  /// The version, and the file where several hold the same results for this library.
  std::string detail;

  [[nodiscard]] std::string title() const {
    return detail.empty() ? library : library + ' ' + detail;
  }
  friend auto operator<=>(const Column&, const Column&) = default;
};

template <typename Record>
struct Entry {
  const Record* row;
  const Document* document;
  Assessment assessment;
  /// Results of one function, range and mode share a line. No two share a column as well.
  std::size_t line = 0;
  std::size_t column = 0;
  /// For a named range of a sweep of all inputs: the entry for all of them.
  std::optional<std::size_t> within{};
};

/// Results by libraries. Lines and columns are numbered in the order of their first results.
template <typename Record>
struct ResultTable {
  std::vector<Entry<Record>> entries;
  std::vector<Column> columns;
};

/// A function's throughput or latency, and the audit to set beside it.
struct SpeedPoint {
  const BenchmarkRow* timing;
  /// The entry of the same function, library and mode: over the same range if there is one, or else
  /// over most inputs.
  std::optional<std::size_t> audit;
  /// Why there is none.
  std::string lack;
};

/// A result, a crash or a file that the reader must not miss.
struct Problem {
  /// Such as "expf in glibc 2.36", and "all, upward".
  std::string subject;
  std::string scope;
  /// Failures, and then warnings. There is at least one.
  std::vector<Remark> remarks;
  /// The table that has the result, and its entry there.
  Kind kind = Kind::audit;
  std::optional<std::size_t> entry{};
};

/// It points into the documents.
struct Overview {
  std::string title;
  std::span<const Document> documents;
  ResultTable<Accuracy> accuracy;
  ResultTable<Conformity> conformance;
  std::vector<SpeedPoint> speeds;
  /// The worst first.
  std::vector<Problem> failures{};
  std::vector<Problem> warnings{};
  /// Such as "2 failures.", and a sentence on the verdicts of each table.
  std::string headline{};
  std::vector<std::string> totals{};
};

/// What the sections of times mean.
inline constexpr std::string_view speed_note =
    "Throughput is the time for one of many independent inputs, and latency that of a call that "
    "waits for the last. The error is that of an audit in the same mode.";
inline constexpr std::string_view benchmarks_note =
    "The median time of an iteration, which in the function and audit rows is one input or call. "
    "The spread is the standard deviation of the repetitions.";
inline constexpr std::string_view stencil_note =
    "What subnormal numbers cost a wave simulation. The mode ieee keeps them, ftz flushes results "
    "to zero, and daz inputs. Where a processor is slow with them, the time of a step follows "
    "their number among the four derivatives of each cell.";

/// Throws `Error` if a table would have more than a million cells.
[[nodiscard]] Overview arrange(std::span<const Document> documents, const std::string& title);

/// Fills in the fields from `failures` on.
void find_problems(Overview& overview);

[[nodiscard]] std::string overview_html(const Overview& overview);
[[nodiscard]] std::string overview_markdown(const Overview& overview);
[[nodiscard]] std::string overview_csv(const Overview& overview);

}  // namespace fpmath::report
