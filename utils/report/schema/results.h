// Stored results: the records of the JSON that docs/json.md describes. A new field is a member here
// and a line of its record's list in results.cpp. A field that a file lacks is empty, and no text
// that was read holds a control character.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fpmath::report {

/// A call's arguments. Every number of a subject's is text, since it may be wider than a double.
using Arguments = std::vector<std::string>;

/// A JSON object whose keys are data, in their order.
template <typename Value>
struct Named {
  std::vector<std::pair<std::string, Value>> entries;

  Value& add(std::string_view key) { return entries.emplace_back(key, Value{}).second; }
  /// Null if there is none.
  [[nodiscard]] const Value* find(std::string_view key) const {
    for (const auto& entry : entries) {
      if (entry.first == key) return &entry.second;
    }
    return nullptr;
  }
  [[nodiscard]] bool empty() const { return entries.empty(); }
  friend bool operator==(const Named&, const Named&) = default;
};

/// A function and the code that ran.
struct Origin {
  std::string function;
  /// Which of several results this is, such as "cos" of sincos; empty if there is one.
  std::string output;
  std::string format;
  /// Set for a result that is a pair, such as "double-double".
  std::string pair_format;
  std::string library;
  std::string version;
  std::string file;
  std::string build_id;
  Named<std::string> dependencies;
  std::string symbol;
  std::string target;
  std::string entry_offset;
  std::string load_effect;
  /// The type that it was called as, unless that is known to be the function's own.
  std::string signature;
  bool signature_assumed = false;

  /// Such as "glibc 2.36".
  [[nodiscard]] std::string library_and_version() const {
    return version.empty() ? library : library + ' ' + version;
  }
  /// Such as "expf" or "sincos (cos)".
  [[nodiscard]] std::string label() const {
    return output.empty() ? function : function + " (" + output + ')';
  }
  /// Whether nothing recorded tells the two builds apart.
  [[nodiscard]] bool has_build_of(const Origin& other) const {
    return build_id == other.build_id && dependencies == other.dependencies;
  }
  /// Whether the two are known to be one function of one build, on like processors.
  [[nodiscard]] bool has_code_of(const Origin& other) const {
    return !build_id.empty() && has_build_of(other) && symbol == other.symbol &&
           target == other.target && entry_offset == other.entry_offset;
  }
};

/// A figure that may be negative.
struct Signed {
  double value = 0;

  friend bool operator==(const Signed&, const Signed&) = default;
};

struct StoredLimit {
  double max_ulp = std::numeric_limits<double>::infinity();
  /// The definition of an ULP.
  std::string ulp;
  bool correctly_rounded = false;
  /// Empty, or the two ends of an interval.
  std::vector<std::string> inside;
  std::vector<std::string> outside;
  std::optional<double> max_abs;
  std::optional<double> max_rel;
  /// All of a limit in words, if the other fields give only the first of its lines.
  std::string text;

  friend bool operator==(const StoredLimit&, const StoredLimit&) = default;
};

/// The inputs whose first argument is in [from, to].
struct Interval {
  std::string from;
  std::string to;
  double max_ulp = 0;
  Arguments worst_input;
  /// See `Figures::wide_max_ulp`.
  std::string wide_max_ulp{};
};

struct BreachInterval : Interval {
  std::uint64_t over_limit = 0;
  Arguments example;
  std::string example_result;
};

/// See `Tally::fingerprint`.
using Fingerprint = std::array<std::uint32_t, 2>;

struct Binade : Interval {
  std::uint64_t inputs = 0;
  std::uint64_t misrounded = 0;
  std::optional<Fingerprint> fingerprint;

  [[nodiscard]] Fingerprint sums() const { return fingerprint.value_or(Fingerprint{}); }
};

struct Example {
  Arguments input;
  std::string result;
};

/// The verdicts on a set of inputs.
struct Figures {
  std::uint64_t inputs = 0;
  std::uint64_t misrounded = 0;
  std::uint64_t flushed = 0;
  double max_ulp = 0;
  Arguments worst_input;
  std::string worst_result;
  std::string worst_correct;
  Arguments worst_input_decimal;
  std::optional<double> max_abs;
  Arguments max_abs_input;
  Arguments max_abs_input_decimal;
  std::optional<double> max_rel;
  Arguments max_rel_input;
  Arguments max_rel_input_decimal;
  /// Where an error is beyond a double's range: that of its input in decimal. Such errors are not
  /// ranked, so it is a lower bound.
  std::string wide_max_ulp;
  std::string wide_max_abs;
  std::string wide_max_rel;
  std::optional<double> mean_ulp;
  std::optional<Signed> bias_ulp;
  /// The inputs that the oracle could not judge, and the lowest.
  std::uint64_t undecided = 0;
  Arguments undecided_input;
  Arguments undecided_input_decimal;
  /// The command that explains `worst_input`.
  std::string again;
  /// The misrounded results of each kind, such as `spurious_nan`, and the lowest input of each.
  Named<std::uint64_t> kinds;
  Named<Example> examples;
  /// Empty, or one count for each of `Tally::histogram`.
  std::vector<std::uint64_t> histogram;
  std::optional<StoredLimit> limit;
  std::uint64_t over_limit = 0;
  std::vector<BreachInterval> intervals_over_limit;
  std::vector<Binade> binades;

  /// The inputs whose results were judged. Their flags may still be `undecided`.
  [[nodiscard]] std::uint64_t judged() const {
    return histogram.empty() ? inputs - std::min(undecided, inputs)
                             : std::reduce(histogram.begin(), histogram.end());
  }
  /// Empty if none is recorded.
  [[nodiscard]] Arguments example_of(std::string_view kind) const {
    const Example* example = examples.find(kind);
    return example != nullptr ? example->input : Arguments{};
  }
};

struct SignalInterval {
  std::string from;
  std::string to;
  std::uint64_t count = 0;
  /// A hash of those inputs, where it is known.
  std::string digest{};
};

/// The calls that break one rule of flags or errno, and the lowest of them.
struct WrongSignals {
  std::string rule;
  std::uint64_t count = 0;
  Arguments input;
  std::string result;
  std::vector<std::string> flags;
  std::string error_number;
  std::string again;
  std::vector<SignalInterval> intervals;
};

/// Inputs of a search that depend on neither the subject, the seed nor the budget. Only the binades
/// with a misrounded result are kept.
struct FixedSample : Figures {
  std::string name;
  /// A hash of the inputs.
  std::string bounds;
  /// If flags were judged.
  std::optional<std::vector<WrongSignals>> flag_findings;
};

struct JudgedCase {
  Arguments input;
  double ulp = 0;
};

/// See `ListEvidence`.
struct ListedCases {
  std::uint64_t cases = 0;
  std::uint64_t bits = 0;
  std::string bounds{};
  bool has_families = false;
};

/// See `HardEvidence`.
struct HardCases {
  std::uint64_t cases = 0;
  std::uint64_t bits = 0;
  std::uint64_t complete_from = 0;
  std::uint64_t misrounds_from = 0;
  std::optional<ListedCases> built_in{};
};

struct UnreachedLine {
  std::string file;
  std::uint64_t line = 0;
};

/// For each argument, the values around `input` that keep to its path while the others stay.
struct FailingPath {
  Arguments input;
  Arguments from;
  Arguments to;
};

/// See `BranchReport`.
struct Branches {
  std::uint64_t reached = 0;
  std::uint64_t total = 0;
  std::vector<UnreachedLine> unreached;
  std::vector<Example> cover;
  std::vector<FailingPath> failing_paths;
};

/// What the worst input gave in a lone call.
struct Unrepeated {
  std::string result;
  double ulp = 0;
  bool over_limit = false;
};

/// See `Shape`.
struct ShapeCheck {
  std::uint64_t checked = 0;
  std::uint64_t breaks = 0;
  Arguments example;
  /// For the function's range: its two ends, in decimal.
  std::vector<std::string> bounds{};
};

/// See `PlotAxis`.
struct StoredAxis {
  Signed low;
  Signed high;
  double step = 1;
  double tiny = 0;
  bool whole = false;

  friend bool operator==(const StoredAxis&, const StoredAxis&) = default;
};

/// See `PlotColumn`. `from` and `to` have a position for each axis.
struct StoredColumn {
  Arguments from;
  Arguments to;
  Signed min_ulp;
  Signed max_ulp;
  std::uint64_t inputs = 0;
};

/// See `Plot`.
struct StoredPlot {
  std::string by;
  std::vector<StoredAxis> axes;
  std::vector<StoredColumn> columns;
  Arguments worst;
  bool has_unranked = false;
};

struct Accuracy : Origin, Figures {
  std::string range;
  std::string bounds;
  /// The condition of the inputs that were left out.
  std::string excluded;
  std::string rounding;
  std::string denormals;
  std::string judged_as;
  /// "sweep", "search" or "list".
  std::string method;
  std::optional<std::uint64_t> seed;
  bool exhaustive = false;
  bool partial = false;
  /// The inputs that a call takes side by side, if there are several.
  std::uint64_t lanes = 0;
  /// With a limit: whether it holds at "all" of the inputs, at "some" or at "none".
  std::string limit_covers;
  /// `decide` fills in the first two.
  std::string verdict;
  std::string rests_on;
  std::vector<std::string> not_checked;
  std::optional<HardCases> hard;
  std::optional<Branches> branches;
  std::string unwatched;
  /// What the swept build was for, if not for the host as the subject's is.
  std::string swept_build;
  std::vector<FixedSample> fixed_samples;
  /// A baseline's worst cases.
  std::vector<JudgedCase> rejudged;
  std::optional<Unrepeated> lone_call;
  /// Its audit's, from `environment.costs`.
  std::string warning;
  std::vector<std::string> warning_kinds{};
  /// "range", "monotonicity" and "symmetry", if they were checked.
  Named<ShapeCheck> shape;
  std::optional<StoredPlot> plot;
  /// If flags were judged.
  std::optional<std::uint64_t> wrong_flags;
  std::uint64_t wrong_errno = 0;
  /// If a search found wrong flags, and judged those of more calls than `inputs`: of how many.
  std::uint64_t flag_inputs = 0;
  /// The calls whose flags the oracle could not judge, and the lowest.
  std::uint64_t undecided_flags = 0;
  Arguments undecided_flags_input;
  bool strict = false;
  bool errno_required = false;
  bool errno_ignored = false;
  std::vector<WrongSignals> flag_findings;

  /// The largest error that was seen, whether among the row's inputs or in the lone call.
  [[nodiscard]] double largest_ulp() const {
    return lone_call ? std::max(max_ulp, lone_call->ulp) : max_ulp;
  }
  /// A row may be whole although its audit crashed afterwards. Only `verdict` tells that.
  [[nodiscard]] bool is_unfinished() const { return partial || verdict == "unfinished"; }
  /// Whether the result with the largest error is correctly rounded.
  [[nodiscard]] bool worst_is_correct() const {
    return !worst_result.empty() && worst_result == worst_correct;
  }
  /// Whether a limit holds at any of its inputs.
  [[nodiscard]] bool is_limited() const { return limit && limit_covers != "none"; }
  [[nodiscard]] bool is_partly_limited() const { return limit && limit_covers == "some"; }
};

/// How one audit went: what may differ between two runs with the same results.
struct Cost {
  std::string function;
  std::string library;
  std::string oracle;
  std::string warning;
  /// How the first line of each list was read.
  std::vector<std::string> readings;
  double seconds = 0;
  std::uint64_t mpfr_evaluations = 0;
  double subject_seconds = 0;
  /// The kinds of what `warning` says. Releases up to 0.2.0 stored none.
  std::vector<std::string> warning_kinds{};
};

/// A function that was asked for and not judged.
struct NotJudged {
  std::string function;
  std::string library;
  std::string cause;
  /// Whether the run had a limit, and so fails by it.
  bool fails = false;
};

struct FailingCase {
  Arguments input;
  std::vector<std::string> roundings;
};

struct BrokenRule {
  std::string rule;
  bool required = false;
  std::uint64_t count = 0;
  std::string detail;
  std::vector<std::string> roundings;
  Arguments input;
  std::string result;
  std::string again;
  /// See `RuleFinding`.
  std::uint64_t edge_count = 0;
  /// A hash of the failing inputs and their modes, where it is known; and all of them, if few.
  std::string digest;
  std::vector<FailingCase> cases;
};

struct Conformity : Origin {
  std::uint64_t calls = 0;
  bool errno_checked = false;
  bool conforms = false;
  /// It conforms, and under --strict has no finding at all.
  bool passes = false;
  bool strict = false;
  /// Why fewer rules than usual are required of it, if so.
  std::string leniency;
  /// The first release did not record it.
  std::optional<std::vector<std::string>> not_checked;
  /// The subject crashed or hung before all rules were checked. `failures` tells this.
  bool partial = false;
  std::vector<BrokenRule> findings;
};

/// A crash or a hang.
struct Crash : Origin {
  std::string rounding;
  std::string denormals;
  Arguments input;
  std::string cause;
  std::string again;
};

/// Repeated measurements of one figure.
struct Measurement {
  std::uint64_t repetitions = 0;
  double median = 0;
  /// The standard deviation of one repetition. From five repetitions on, outliers do not move it.
  double spread = 0;
};

/// All repetitions of one benchmark.
struct BenchmarkRow {
  std::string name;
  /// The name's parts before the library, in a row that times one; otherwise the whole name.
  std::vector<std::string> path;
  std::string library;
  /// Why the row did not run. It then has no time.
  std::string error;
  std::uint64_t repetitions = 0;
  double median_ns = 0;
  double spread_ns = 0;
  /// The time over that of `yardstick`, the library that it took turns with. It is positive, and 1
  /// for the yardstick itself, which alone has `rivals`: the others' median ratios.
  std::optional<Measurement> ratio;
  std::string yardstick;
  Named<double> rivals;

  [[nodiscard]] Measurement times() const { return {repetitions, median_ns, spread_ns}; }
};

struct StencilSample {
  std::uint64_t step = 0;
  double seconds_a_step = 0;
  /// In the four derivatives together.
  std::uint64_t subnormals = 0;
};

struct StencilRun {
  std::string denormals;
  double seconds = 0;
  double subnormal_share = 0;
  std::vector<StencilSample> samples;
  bool overflowed = false;
  /// With --verify: the values that differ from the model's.
  std::uint64_t model_mismatches = 0;
};

enum class Kind { audit, conform, stencil, bench };

[[nodiscard]] constexpr std::string_view name(Kind kind) {
  constexpr std::array<std::string_view, 4> names{"audit", "conform", "stencil", "bench"};
  return names[static_cast<std::size_t>(kind)];
}

struct Document {
  std::string file;
  Kind kind = Kind::audit;
  std::string cpu;
  std::string compiler;
  std::string command;
  bool partial = false;
  bool interrupted = false;
  std::vector<Accuracy> audits;
  std::vector<Cost> costs;
  std::vector<Conformity> conformance;
  std::vector<Crash> crashes;
  std::vector<NotJudged> not_judged;
  std::vector<BenchmarkRow> timings;
  /// The grid and the kernel, in words.
  std::string stencil_problem;
  std::vector<StencilRun> stencil_runs;

  /// Null if that result's run met none.
  [[nodiscard]] const Crash* crash_of(const Origin& origin) const {
    const auto found = std::ranges::find_if(crashes, [&](const Crash& crash) {
      return crash.label() == origin.label() && crash.library == origin.library;
    });
    return found != crashes.end() ? &*found : nullptr;
  }
};

}  // namespace fpmath::report
