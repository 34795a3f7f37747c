#include "fpmath/utils/subject/program/python_launch.h"

#include <array>
#include <cstdlib>
#include <string_view>

#include "fpmath/utils/support/process.h"

namespace fpmath::inline subject {
namespace {

struct PythonModule {
  std::string_view name;
  std::string_view source;
};

/// Each comes after those that it imports.
constexpr std::array python_modules{
#include "python_modules.inc"
};

/// Makes a package of the sources in the environment, so that nothing need be installed or written.
/// No file of the working folder may stand in for a standard module.
constexpr std::string_view python_bootstrap = R"(import sys
sys.path[:] = filter(None, sys.path)
import os
sys.modules["_fpmath"] = type(sys)("_fpmath")
for name in os.environ.pop("FPMATH_MODULES").split():
    module = sys.modules["_fpmath." + name] = type(sys)("_fpmath." + name)
    module.__package__ = "_fpmath"
    exec(compile(os.environ.pop("FPMATH_MODULE" + name), name + ".py", "exec"), vars(module))
module.main(*sys.argv[1:])
)";

/// Unless the user has set them. There is a worker for each core already; an array's memory is used
/// again without a page fault; and JAX leaves the judge room on a GPU.
constexpr std::array<std::array<const char*, 2>, 5> python_settings{
    {{"OMP_NUM_THREADS", "1"},
     {"MALLOC_MMAP_THRESHOLD_", "33554432"},
     {"MALLOC_TRIM_THRESHOLD_", "268435456"},
     {"XLA_PYTHON_CLIENT_PREALLOCATE", "false"},
     {"PYTHONUNBUFFERED", "1"}}};

}  // namespace

Worker::Launch python_launch(const std::string& interpreter,
                             const std::vector<std::string>& arguments) {
  Worker::Launch launch{interpreter.empty() ? command_in("FPMATH_PYTHON", "python3")
                                            : std::vector{interpreter}};
  launch.command.insert(launch.command.end(), {"-c", std::string(python_bootstrap)});
  launch.command.insert(launch.command.end(), arguments.begin(), arguments.end());
  std::string names = "FPMATH_MODULES=";
  for (const auto& [name, source] : python_modules) {
    names += fmt::format(" {}", name);
    launch.environment.push_back(fmt::format("FPMATH_MODULE{}={}", name, source));
  }
  launch.environment.push_back(names);
  for (const auto& [variable, value] : python_settings) {
    if (std::getenv(variable) == nullptr)
      launch.environment.push_back(fmt::format("{}={}", variable, value));
  }
  return launch;
}

}  // namespace fpmath::inline subject
