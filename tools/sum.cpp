// fpmath sum: the sum of a file by one method, or by all of them side by side.
#include <CLI/CLI.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "fpmath/gpu/sums/gpu_sum_device.h"
#include "fpmath/tools/commands.h"
#include "fpmath/tools/options.h"
#include "fpmath/utils/sums/comparison.h"
#include "fpmath/utils/sums/shared_input.h"
#include "fpmath/utils/sums/spread_report.h"
#include "fpmath/utils/support/json_document.h"
#include "fpmath/utils/support/text.h"
#include "fpmath/utils/support/text_table.h"

namespace fpmath {
namespace {

struct SumOptions {
  NumberFileOptions file;
  SumMethod method = SumMethod::exact;
  std::optional<GpuPlatform> gpu;
  int threads = 1;
  bool compare = false;
  Shuffles shuffles;
  std::optional<OutputFile> json;
};

std::string_view device_name(std::optional<GpuPlatform> gpu) { return gpu ? name(*gpu) : "cpu"; }

template <Summable F>
void print_sum(const SumOptions& options, SumResult<F> result,
               const std::vector<MethodComparison>& methods, int ranks) {
  const std::string_view type = std::same_as<F, float> ? "float" : "double";
  Json document = json_document("sum");
  document["sum"] = hex(result.sum);
  document["count"] = result.count;
  document["file"] = options.file.path;
  for (const std::string& column : options.file.table.columns) document["column"] = column;
  document["type"] = type;
  document["method"] = name(options.method);
  document["device"] = device_name(options.gpu);
  if (options.gpu) document["gpu"] = gpu_info(*options.gpu).name;
  document["threads"] = options.threads;
  document["ranks"] = ranks;

  constexpr auto right = Table::Align::right;
  Table table({{"method"},
               {"device"},
               {"sum", right},
               {"error (ULP)", right},
               {"worst", right},
               {"spread", right},
               {"results", right},
               {"time (ms)", right}});
  for (const MethodComparison& row : methods) {
    const std::string device(device_name(row.on_gpu ? options.gpu : std::nullopt));
    table.add({std::string(name(row.method)), device, fmt::format("{}", static_cast<F>(row.sum)),
               error_text(row.ulp), error_text(row.spread.max_ulp),
               error_text(row.spread.spread_ulp), std::to_string(row.spread.distinct),
               fmt::format("{:.3f}", row.seconds * 1e3)});
    Json entry{{"method", name(row.method)},
               {"device", device},
               {"sum", hex(row.sum)},
               {"ulp", json_figure(row.ulp)},
               {"seconds", row.seconds}};
    entry.update(spread_json(row.spread));
    document["methods"].push_back(entry);
  }

  std::string text = fmt::format("{}\n", result.sum);
  if (options.compare) {
    document["shuffles"] = options.shuffles.count;
    document["seed"] = options.shuffles.seed;
    text = fmt::format(
        "The exact sum of {} values of type {} is {} ({}).\n\n{}\n"
        "Sum, error and time are for the file's order, with --threads {}. Worst error, spread and\n"
        "distinct results also cover {} shuffles, on up to 16 threads.\n",
        with_commas(result.count), type, result.sum, hex(result.sum), table.text(), options.threads,
        options.shuffles.count);
  }
  if (result.count == 0) fmt::print(stderr, "fpmath: warning: the input holds no numbers\n");
  print_unless_json(options.json, text);
  if (options.json) options.json->write(json_text(document));
}

template <Summable F>
void sum_input(const SumOptions& options, SharedInput& input, Ranks& ranks) {
  std::unique_ptr<SumDevice<F>> gpu;
  on_every_rank(ranks, [&] {
    if (options.gpu) gpu = gpu_sum_device<F>(*options.gpu);
  });
  const SumPlace<F> place{&ranks, options.threads, gpu.get()};
  const SumComparison<F> result =
      options.compare ? compare_methods(input.terms<F>(), place, options.shuffles)
                      : SumComparison<F>{sum_by(options.method, input.terms<F>(), place), {}};
  if (ranks.rank() == 0) print_sum(options, result.total, result.methods, ranks.size());
}

ExitStatus run_sum(const SumOptions& options) {
  Ranks ranks;
  try {
    on_every_rank(ranks, [&] {
      if (!options.gpu || runs_on_gpu(options.method)) return;
      throw Error("the method {} runs only on the CPU; a GPU has exact, fixed128 and atomic",
                  name(options.method));
    });
    SharedInput input(options.file, ranks, options.method == SumMethod::fixed128);
    if (!input.note().empty()) fmt::print(stderr, "fpmath: note: {}\n", input.note());
    if (input.type() == FormatId::binary32) {
      sum_input<float>(options, input, ranks);
    } else {
      sum_input<double>(options, input, ranks);
    }
  } catch (const ReportedByRankZero&) {
    // The job's status is rank 0's. Another failing status would end it before it has printed.
    return ExitStatus::done;
  }
  return ExitStatus::done;
}

}  // namespace

Command add_sum_command(CLI::App& app) {
  const auto options = std::make_shared<SumOptions>();
  CLI::App* command = app.add_subcommand("sum", "Sum a file exactly, or compare ways to sum it");
  add_positional(*command, "FILE", options->file.path,
                 "A list, a table such as CSV, raw binary or .npy; - is standard input")
      ->required();

  std::map<std::string, SumMethod> methods;
  for (const SumMethod method : all_sum_methods) methods.emplace(name(method), method);
  CLI::Option* method =
      add_choice(*command, "--method", options->method, methods,
                 "exact (default), fixed128, serial, pairwise, kahan, threaded or atomic");
  add_choice(*command, "--device", options->gpu,
             {{"cpu", std::nullopt}, {"cuda", GpuPlatform::cuda}, {"hip", GpuPlatform::hip}},
             "cpu (default), cuda or hip");
  add_choice(*command, "--format", options->file.format,
             {{"text", NumberFormat::text}, {"raw", NumberFormat::raw}, {"npy", NumberFormat::npy}},
             "text, raw or npy (default: by content and name; .f32, .f64, .bin and .raw are raw)");
  add_choice(
      *command, "--type", options->file.type,
      {{"float", FormatId::binary32}, {"double", FormatId::binary64}},
      "float or double: the type to sum in (default: float for float32 arrays, else double)");
  add_table_options(*command, options->file.table,
                    "The column to sum: a name, a number from 1, or all")
      ->expected(1);
  add_threads_option(*command, options->threads);

  CLI::Option* compare =
      command->add_flag("--compare", options->compare, "Show every method's error, spread and time")
          ->excludes(method);
  add_integer(*command, "--shuffles", options->shuffles.count, 0, 1'000'000,
              "Orders to try (default: 8)")
      ->needs(compare);
  add_value(*command, "--seed", "N", options->shuffles.seed, "Seed of the shuffles (default: 1)")
      ->needs(compare);
  add_json_option(*command, options->json);
  return {command, [options] { return run_sum(*options); }};
}

}  // namespace fpmath
