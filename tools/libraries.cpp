#include "fpmath/tools/libraries.h"

#include "fpmath/tools/device_libraries.h"
#include "fpmath/utils/subject/cross/cross_library.h"
#include "fpmath/utils/subject/native/cpu_libraries.h"
#include "fpmath/utils/subject/program/program_library.h"
#include "fpmath/utils/subject/worker/contained.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {

std::vector<std::string> library_names() {
  std::vector<std::string> names = cpu_library_names();
  names.insert(names.end(), {"cuda", "cuda:fast", "cuda:fpmath", "hip", "hip:fast", "hip:fpmath",
                             "opencl", "opencl:native"});
  for (const std::string& name : program_library_names()) names.push_back(name);
  return names;
}

std::unique_ptr<Library> open_library_here(const std::string& spec, const LibraryOptions& options) {
  if (auto library = open_device_library_here(spec, options)) return library;
  if (auto library = open_cpu_library(spec, options)) return library;
  throw unknown_name("library", spec, library_names());
}

std::unique_ptr<Library> open_library(const std::string& spec, const LibraryOptions& options,
                                      const std::string& python, const std::string& target) {
  const CrossTarget* const other = target_of(spec, target);
  if (other != nullptr && !is_exec(spec)) return open_cross_library(spec, *other, options);
  if (auto program = open_program(spec, options, python, model_of(other)))
    return with_device_judge(std::move(program));
  if (auto library = open_device_library(spec, options)) return library;
  return open_contained(spec, options);
}

}  // namespace fpmath
