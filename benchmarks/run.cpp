#include "fpmath/benchmarks/run.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <iostream>
#include <sstream>

#include "fpmath/benchmarks/change_table.h"
#include "fpmath/benchmarks/families.h"
#include "fpmath/benchmarks/gpu/cycle_table.h"
#include "fpmath/gpu/device.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/machine.h"
#include "fpmath/utils/support/memory_file.h"
#include "fpmath/utils/support/process.h"
#include "fpmath/utils/support/turns.h"

namespace fpmath {
namespace {

void register_families(const BenchmarkOptions& options) {
  // One line for each family, in the order of the output.
  register_function_benchmarks(options);
  if (options.markdown) return;
  register_audit_benchmarks(options);
  if (!options.only_subjects) {
    register_memory_benchmarks(options);
    register_sum_benchmarks(options);
    register_stencil_benchmarks(options);
  }
  register_gpu_benchmarks(options);
}

/// The error for a filter that selects nothing. It may have been meant for a GPU that is absent.
Error no_match() {
  std::string absent;
  for (const GpuPlatform platform : all_gpu_platforms) {
    if (const auto reason = why_no_gpu(platform)) absent += fmt::format(" ({})", *reason);
  }
  return Error("no benchmark matches '{}'; --benchmark_list_tests names them all{}",
               benchmark::GetBenchmarkFilter(), absent);
}

/// Google Benchmark warns that "Library was built as DEBUG" if it was itself, as Debian's is. That
/// has no bearing on the rows, and would read as a remark on the library that is timed. This
/// reporter leaves it out, and keeps the runs.
class PlainContext : public benchmark::BenchmarkReporter {
 public:
  PlainContext(benchmark::BenchmarkReporter& display, benchmark::BenchmarkReporter& rows)
      : display_(display), rows_(rows) {}

  bool ReportContext(const Context& context) override {
    std::stringstream text;
    display_.SetErrorStream(&text);
    const bool accepted = rows_.ReportContext(context);
    display_.SetErrorStream(&std::cerr);
    for (std::string line; std::getline(text, line);) {
      const bool on_itself = line.find("built as DEBUG") != std::string::npos ||
                             line.starts_with("library_build_type");
      if (!on_itself) fmt::print(stderr, "{}\n", line);
    }
    return accepted;
  }
  void ReportRuns(const std::vector<Run>& runs) override {
    runs_.insert(runs_.end(), runs.begin(), runs.end());
    rows_.ReportRuns(runs);
  }
  void Finalize() override { rows_.Finalize(); }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }

 private:
  benchmark::BenchmarkReporter& display_;
  benchmark::BenchmarkReporter& rows_;
  std::vector<Run> runs_;
};

/// Google Benchmark answers a value that it does not know by calling this, and exiting with 0.
[[noreturn]] void refuse_value() {
  throw Error(
      "bad value: --benchmark_format and --benchmark_out_format take console, json or csv, "
      "--benchmark_time_unit takes ns, us, ms or s, and --benchmark_color auto, true or false");
}

bool asks_for_repetitions(const std::string& flag) {
  return flag.starts_with("--benchmark_repetitions=") && !flag.ends_with("=1");
}

/// `words` starts with the program's name. Google Benchmark keeps a pointer to that.
void parse_flags(std::vector<std::string>& words) {
  std::vector<char*> arguments = c_strings(words);
  int count = static_cast<int>(words.size());
  benchmark::Initialize(&count, arguments.data(), refuse_value);
  if (count > 1) {
    throw Error("unknown flag or bad value '{}'; Google Benchmark's flags take --flag=value",
                arguments[1]);
  }
}

}  // namespace

void run_benchmarks(const BenchmarkOptions& options) {
  // Google Benchmark empties its output file before it looks at the filter, so it is given this
  // one, and the user's file is replaced only by a finished report.
  const MemoryFile report;
  // Repetitions take turns, unless a later flag says otherwise.
  std::vector<std::string> words{"fpmath bench"};
  if (std::ranges::any_of(options.flags, asks_for_repetitions)) {
    words.emplace_back("--benchmark_enable_random_interleaving=true");
  }
  words.insert(words.end(), options.flags.begin(), options.flags.end());
  if (options.output) words.push_back("--benchmark_out=" + report.path());
  parse_flags(words);

  benchmark::AddCustomContext("cpu", cpu_name());
  benchmark::AddCustomContext("simd", simd_target());
  benchmark::AddCustomContext("compiler", compiler_name());
  benchmark::AddCustomContext("command", command_line());
  benchmark::AddCustomContext("library_build_type_describes", "Google Benchmark itself");
  register_families(options);

  benchmark::BenchmarkReporter* display = benchmark::CreateDefaultDisplayReporter();
  CycleTable cycle_table(*display);
  const bool console = dynamic_cast<benchmark::ConsoleReporter*>(display) != nullptr;
  PlainContext reporter(*display, console ? cycle_table : *display);
  if (options.markdown && options.markdown->is_standard_output()) {
    display->SetOutputStream(&std::cerr);
  }
  const CoreWatch cores;
  if (benchmark::RunSpecifiedBenchmarks(&reporter) == 0) throw no_match();
  if (reporter.runs().empty()) return;
  const std::optional<std::string> busy = cores.warning();
  if (busy) fmt::print(stderr, "fpmath: {}\n", *busy);
  if (options.output) options.output->write(report.content());
  if (options.markdown) {
    options.markdown->write(change_table(*options.subjects, reporter.runs(), options.threads) +
                            (busy ? *busy + '\n' : ""));
  }
}

}  // namespace fpmath
