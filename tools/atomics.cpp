// fpmath atomics: checks and times every route to an atomic float addition.
#include "fpmath/gpu/sums/atomics.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fpmath/tools/commands.h"
#include "fpmath/tools/options.h"
#include "fpmath/utils/sums/atomic_report.h"
#include "fpmath/utils/support/text.h"

namespace fpmath {
namespace {

struct AtomicsOptions {
  AtomicSelection selection;
  AtomicOptions check;
  std::optional<OutputFile> json;
};

ExitStatus run_atomics(const AtomicsOptions& options) {
  std::vector<AtomicDeviceReport> reports;
  for (const AtomicDevice& device : select_atomics(options.selection, options.check)) {
    reports.push_back(check_device(device, options.check));
    print_unless_json(options.json, atomics_text(reports.back(), options.check));
  }
  if (options.json) options.json->write(json_text(atomics_json(reports, options.check)));
  return std::ranges::all_of(reports, &AtomicDeviceReport::passed) ? ExitStatus::done
                                                                   : ExitStatus::limit_broken;
}

}  // namespace

Command add_atomics_command(CLI::App& app) {
  const auto options = std::make_shared<AtomicsOptions>();
  CLI::App* command = app.add_subcommand("atomics", "Check and time atomic float addition");
  constexpr int most = 1'000'000;
  const CLI::Option* platform = add_integer(*command, "-p,--platform", options->selection.platform,
                                            0, most, "OpenCL platform (default: 0)");
  const CLI::Option* device = add_integer(*command, "-d,--device", options->selection.device, 0,
                                          most, "OpenCL device (default: 0)");
  add_integer(*command, "-i,--iterations", options->check.iterations, 1, most,
              "Timed launches (default: 16)");
  add_integer(*command, "--gwx", options->check.items, 1, max_atomic_items,
              "Additions in each timed launch (default: 16384)");
  CLI::Option* emulate =
      command->add_flag("-e,--emulate", options->selection.emulate, "Run only OpenCL's emulation");
  CLI::Option* safe =
      command->add_flag("-s,--slow-emulate", options->selection.safe,
                        "Emulate by the slower, safe compare-exchange loop, not the exchange loop");
  command->add_flag("-c,--check", options->check.check_old_values,
                    "Check the old values that the additions return");
  command
      ->add_option("--route", options->selection.routes,
                   "Run only these: builtin, ptx, amd, exchange, compare-exchange, cuda-global, "
                   "cuda-shared, hip-global, hip-shared, atomic-ref, non-atomic")
      ->transform([](const std::string& word) { return lower_case(word); })
      ->delimiter(',')
      ->type_name("NAMES")
      ->excludes(emulate, safe);
  add_threads_option(*command, options->selection.threads);
  add_json_option(*command, options->json);
  return {command, [=] {
            options->selection.names_device = platform->count() + device->count() > 0;
            return run_atomics(*options);
          }};
}

}  // namespace fpmath
