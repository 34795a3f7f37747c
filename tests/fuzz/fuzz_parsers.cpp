// A libFuzzer driver for the parser that the environment variable PARSER names.
// docs/internals/portability.md has the recipe.
#include <cstdlib>
#include <fstream>

#include "fpmath/tests/fuzz/parsers.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/process.h"

namespace fpmath::fuzz {

void require(bool holds, std::string_view property) {
  if (holds) return;
  fmt::print(stderr, "broken: {}\n", property);
  std::abort();
}

std::string saved(const std::string& bytes, const std::string& name) {
  static const TemporaryDirectory directory;
  std::ofstream(directory / name, std::ios::binary) << bytes;
  return directory / name;
}

namespace {

Parsers::mapped_type chosen_parser() {
  const char* name = std::getenv("PARSER");
  for (const Parsers& parsers : {argument_parsers(), file_parsers(), output_parsers()}) {
    const auto found = parsers.find(name != nullptr ? name : "");
    if (found != parsers.end()) return found->second;
  }
  fmt::print(stderr, "set PARSER to the name of a folder in tests/fuzz/seeds\n");
  std::exit(2);
}

}  // namespace
}  // namespace fpmath::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const auto parser = fpmath::fuzz::chosen_parser();
  try {
    parser({data, size});
  } catch (const fpmath::Error& error) {
    const std::string_view message = error.what();
    fpmath::fuzz::require(
        !message.empty() && message.find_first_of("\n\r") == std::string_view::npos,
        "an error is one line");
  }
  return 0;
}
