// --plot and --plot-by.
#pragma once

#include <CLI/App.hpp>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/audit/audit.h"
#include "fpmath/utils/report/schema/results.h"
#include "fpmath/utils/support/output_file.h"

namespace fpmath {

class PlotFiles {
 public:
  /// The options fill in `plot`. A path that will not do is refused while they are parsed.
  void add_to(CLI::App& command, PlotOptions& plot);
  void write(std::span<const report::Accuracy> rows) const;

 private:
  struct Target {
    OutputFile file;
    bool is_picture;
  };

  std::vector<Target> targets_;
};

}  // namespace fpmath
