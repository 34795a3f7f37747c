#include "fpmath/tools/plot_options.h"

#include <filesystem>

#include "fpmath/tools/options.h"
#include "fpmath/utils/report/plot/plot_files.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {

void PlotFiles::add_to(CLI::App& command, PlotOptions& plot) {
  const auto take = [this, &plot](const std::vector<std::string>& paths) {
    plot.wanted = true;
    for (const std::string& path : paths) {
      const std::string extension = lower_case(std::filesystem::path(path).extension().string());
      if (extension != ".svg" && extension != ".csv")
        throw Error("--plot: '{}' does not end in .svg or .csv", path);
      targets_.push_back({OutputFile(path), extension == ".svg"});
    }
  };
  CLI::Option* files = command
                           .add_option_function<std::vector<std::string>>(
                               "--plot", take,
                               "Draw the signed error against the input in this .svg file, or "
                               "write its numbers to this .csv file; may be repeated")
                           ->type_name("FILE")
                           ->allow_extra_args(false);
  add_value(command, "--plot-by", "EXPR", plot.by,
            "Plot against this instead, such as 'mod(roundeven(32*x), 32)'")
      ->needs(files);
}

void PlotFiles::write(std::span<const report::Accuracy> rows) const {
  for (const auto& [file, is_picture] : targets_)
    file.write(is_picture ? report::plot_svg(rows) : report::plot_csv(rows));
}

}  // namespace fpmath
