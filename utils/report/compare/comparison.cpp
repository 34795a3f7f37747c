#include "fpmath/utils/report/compare/comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "fpmath/utils/report/compare/differences.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/printable.h"

namespace fpmath::report {
namespace {

std::vector<std::string> libraries_of(const Document& document) {
  std::set<std::string> names;
  for (const Accuracy& row : document.audits) names.insert(row.library);
  for (const Conformity& row : document.conformance) names.insert(row.library);
  for (const Crash& row : document.crashes) names.insert(row.library);
  for (const BenchmarkRow& row : document.timings) names.insert(row.library);
  names.erase("");
  return {names.begin(), names.end()};
}

/// Each name with itself, and with the other's if each document has just one name of its own.
/// The empty name stands for the benchmarks that time no library.
std::vector<LibraryPair> natural_pairs(const std::vector<std::string>& olds,
                                       const std::vector<std::string>& news) {
  std::vector<std::string> gone;
  std::vector<std::string> come;
  std::ranges::set_difference(olds, news, std::back_inserter(gone));
  std::ranges::set_difference(news, olds, std::back_inserter(come));
  const bool renamed = gone.size() == 1 && come.size() == 1;
  std::vector<LibraryPair> pairs{{"", ""}};
  for (const std::string& old : olds)
    pairs.emplace_back(old, renamed && old == gone[0] ? come[0] : old);
  if (renamed) return pairs;
  for (const std::string& library : come) pairs.emplace_back(library, library);
  return pairs;
}

std::vector<LibraryPair> library_pairs(const Document& before, const Document& after,
                                       const CompareOptions& options) {
  const std::vector<std::string> olds = libraries_of(before);
  const std::vector<std::string> news = libraries_of(after);
  if (options.pairs.empty()) return natural_pairs(olds, news);
  const auto known = [](const std::string& given, const std::vector<std::string>& names,
                        const Document& document) {
    std::string library = printable(given);
    if (std::ranges::count(names, library) > 0) return library;
    throw Error("{}: {}", document.file, unknown_name("library", library, names).what());
  };
  std::vector<LibraryPair> pairs;
  pairs.reserve(options.pairs.size());
  for (const auto& [old_name, new_name] : options.pairs)
    pairs.emplace_back(known(old_name, olds, before), known(new_name, news, after));
  return pairs;
}

ComparedResult heading_of(const Origin& row, const std::string& library, std::string_view more) {
  return {row.function, row.output, library, fmt::format("{}, {}{}", row.label(), library, more)};
}

ComparedResult heading_of(const Accuracy& row, const std::string& library) {
  return heading_of(
      row, library,
      fmt::format(", {}{}, {}, {}", row.range, row.method == "sweep" ? "" : " (" + row.method + ")",
                  row.rounding, row.denormals));
}

ComparedResult heading_of(const Conformity& row, const std::string& library) {
  return heading_of(row, library, "");
}

ComparedResult heading_of(const Crash& row, const std::string& library) {
  return heading_of(row, library, ", crash or hang");
}

ComparedResult heading_of(const BenchmarkRow& row, const std::string& library) {
  return {"", "", library,
          fmt::format("{}{}{}", fmt::join(row.path, "/"), library.empty() ? "" : "/", library)};
}

Difference crash_difference(Change change, std::string_view when, const Crash& crash) {
  return {change, fmt::format("{}: {}", when, crash.cause), crash.input, crash.again};
}

Differences differences(const Crash& before, const Crash& after, const CompareOptions&) {
  return {crash_difference(Change::missing,
                           before.input == after.input ? "in both runs" : "now at another input",
                           after)};
}

/// A library that changes the mode as it loads changes the results of the whole program.
void add_load_effect(const Origin& before, const Origin& after, Differences& found) {
  if (!after.load_effect.empty() && after.load_effect != before.load_effect)
    found.push_back({Change::worse, "loading the library now " + after.load_effect});
}

class Comparer {
 public:
  Comparer(const Document& before, const Document& after, const CompareOptions& options)
      : before_(before), after_(after), options_(options) {
    const auto has_bounds = [](const Accuracy& row) { return !row.bounds.empty(); };
    by_bounds_ = std::ranges::all_of(before.audits, has_bounds) &&
                 std::ranges::all_of(after.audits, has_bounds);
  }

  void add_library(const LibraryPair& pair, std::vector<ComparedResult>& results) const {
    add_rows(before_.crashes, after_.crashes, pair, results);
    add_rows(before_.audits, after_.audits, pair, results);
    add_rows(before_.conformance, after_.conformance, pair, results);
    add_rows(before_.timings, after_.timings, pair, results);
  }

 private:
  /// What rows of one library must share to be alike.
  using Key = std::vector<std::string>;
  [[nodiscard]] Key key_of(const Accuracy& row) const {
    return {row.label(), by_bounds_ ? row.bounds : row.range, row.method, row.rounding,
            row.denormals};
  }
  [[nodiscard]] static Key key_of(const Origin& row) { return {row.label()}; }
  [[nodiscard]] static Key key_of(const BenchmarkRow& row) { return row.path; }

  template <typename Record>
  [[nodiscard]] Difference only_old(const Record& row, const std::string& library) const {
    if constexpr (std::is_same_v<Record, Crash>) {
      // Whether the results are there is their own rows' business.
      const auto ran = [&](const auto& one) {
        return one.function == row.function && one.library == library;
      };
      if (std::ranges::any_of(after_.audits, ran) || std::ranges::any_of(after_.conformance, ran))
        return crash_difference(after_.partial ? Change::inconclusive : Change::better,
                                "only in the old run", row);
    }
    if constexpr (std::is_same_v<Record, BenchmarkRow>) {
      if (!row.error.empty()) return {Change::same, "it did not run in the old file either"};
    }
    if constexpr (std::is_same_v<Record, Accuracy>) {
      for (const Accuracy& other : after_.audits) {
        if (other.label() != row.label() || other.library != library || other.range != row.range ||
            other.rounding != row.rounding || other.denormals != row.denormals) {
          continue;
        }
        return {Change::missing, fmt::format("not alike: a {} of {} -> a {} of {}", row.method,
                                             row.bounds, other.method, other.bounds)};
      }
    }
    return {Change::missing, "the new file has no such result"};
  }

  template <typename Record>
  [[nodiscard]] static Difference only_new(const Record& row) {
    if constexpr (std::is_same_v<Record, Crash>) {
      return crash_difference(Change::worse, "only in the new run", row);
    } else {
      return {Change::added, "the old file has no such result"};
    }
  }

  template <typename Record>
  void add_rows(const std::vector<Record>& olds, const std::vector<Record>& news,
                const LibraryPair& pair, std::vector<ComparedResult>& results) const {
    using Rows = std::vector<const Record*>;
    std::vector<std::pair<Rows, Rows>> groups;
    std::map<Key, std::size_t> places;
    const auto group_of = [&](const Record& row) -> std::pair<Rows, Rows>& {
      const auto [place, is_new] = places.try_emplace(key_of(row), groups.size());
      return is_new ? groups.emplace_back() : groups[place->second];
    };
    for (const Record& row : olds) {
      if (row.library == pair.first) group_of(row).first.push_back(&row);
    }
    for (const Record& row : news) {
      if (row.library == pair.second) group_of(row).second.push_back(&row);
    }
    for (const auto& [then, now] : groups) {
      // Two names can stand for one range. The shorter side's last row then serves again.
      for (std::size_t i = 0; i < std::max(then.size(), now.size()); ++i) {
        const auto at = [i](const Rows& rows) -> const Record& {
          return *rows[std::min(i, rows.size() - 1)];
        };
        ComparedResult result = heading_of(at(now.empty() ? then : now), pair.second);
        if (then.empty() || now.empty()) {
          result.differences = {now.empty() ? only_old(at(then), pair.second) : only_new(at(now))};
        } else {
          result.differences = differences(at(then), at(now), options_);
          if constexpr (std::derived_from<Record, Origin>)
            add_load_effect(at(then), at(now), result.differences);
        }
        std::ranges::stable_sort(result.differences, {}, &Difference::change);
        if (!result.differences.empty()) result.change = result.differences.front().change;
        results.push_back(std::move(result));
      }
    }
  }

  const Document& before_;
  const Document& after_;
  const CompareOptions& options_;
  bool by_bounds_;
};

void require_comparable(const Document& before, const Document& after) {
  if (before.kind != after.kind) {
    throw Error("'{}' is from `fpmath {}`, but '{}' is from `fpmath {}`", before.file,
                name(before.kind), after.file, name(after.kind));
  }
  if (before.kind == Kind::stencil)
    throw Error("stencil runs are not compared; use `fpmath bench --benchmark_filter=stencil`");
  if (before.timings.empty() && before.audits.empty() && before.conformance.empty() &&
      before.crashes.empty()) {
    throw Error("'{}' holds no results", before.file);
  }
}

}  // namespace

std::size_t Comparison::count(Change change) const {
  return std::ranges::count(results, change, &ComparedResult::change);
}

std::size_t Comparison::failures() const {
  return std::ranges::count_if(results, [&](const auto& result) { return fails(result.change); });
}

Comparison compare(const Document& before, const Document& after, const CompareOptions& options) {
  require_comparable(before, after);
  Comparison comparison{before.kind, before.file, after.file, options.strict};
  if (before.cpu != after.cpu && !before.cpu.empty() && !after.cpu.empty())
    comparison.notes.push_back(
        fmt::format("the processors differ: {} -> {}", before.cpu, after.cpu));
  for (const Document* document : {&before, &after}) {
    if (document->partial) comparison.notes.push_back(document->file + " is partial");
  }
  if (!std::ranges::all_of(after.audits, &Accuracy::exhaustive))
    comparison.notes.emplace_back(
        "searches and lists are compared on the inputs tried; not a proof");
  const Comparer comparer(before, after, options);
  for (const LibraryPair& pair : library_pairs(before, after, options)) {
    if (pair.first != pair.second)
      comparison.notes.push_back(fmt::format("comparing {} with {}", pair.first, pair.second));
    comparer.add_library(pair, comparison.results);
  }
  return comparison;
}

}  // namespace fpmath::report
