// The main function of a test written for LLVM libc: GoogleTest's options, --lib SPEC and
// --math-errhandling N.
#include <fmt/format.h>
#include <getopt.h>

#include <cmath>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "fpmath/utils/subject/native/cpu_libraries.h"
#include "fpmath/utils/subject/native/cpu_subject.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/testing/llvm_libc/chosen_library.h"
#include "fpmath/utils/testing/mpfr_match.h"
#include "fpmath/utils/testing/neutral_scope.h"

namespace fpmath::testing {
namespace {

std::unique_ptr<Library> chosen_library;
int promised = MATH_ERRNO | MATH_ERREXCEPT;

/// Sets `promised`, and returns the library's name.
std::string read_options(int count, char** arguments) {
  const std::array<option, 3> options{{{"lib", required_argument, nullptr, 'l'},
                                       {"math-errhandling", required_argument, nullptr, 'e'},
                                       {}}};
  const auto refusal = [](std::string_view word) {
    return Error(
        "a test takes GoogleTest's options, one --lib SPEC and --math-errhandling 0, 1, 2 or 3, "
        "but got '{}'",
        word);
  };
  std::optional<std::string> spec;
  std::optional<int> errhandling;
  for (int code = 0; (code = getopt_long(count, arguments, ":", options.data(), nullptr)) != -1;) {
    if (code == 'l' && !spec) {
      spec = optarg;
    } else if (code == 'e' && optarg[0] >= '0' && optarg[0] <= '3' && optarg[1] == 0) {
      errhandling = optarg[0] - '0';
    } else {
      throw refusal(arguments[optind - 1]);
    }
  }
  if (optind < count) throw refusal(arguments[optind]);
  // The promise is a macro of the library's math.h, which its binary does not hold.
  promised = errhandling.value_or(spec == "musl" ? MATH_ERREXCEPT : promised);
  return spec.value_or(std::string(system_library));
}

int run_tests(int count, char** arguments) {
  const std::string spec = read_options(count, arguments);
  chosen_library = open_cpu_library(spec);
  if (!chosen_library) throw unknown_name("library", spec, cpu_library_names());
  for (const auto& [bit, what] :
       {std::pair{MATH_ERRNO, "errno is"}, {MATH_ERREXCEPT, "Flags are"}}) {
    if ((promised & bit) == 0)
      fmt::print("{} not checked: math_errhandling is {}.\n", what, promised);
  }
  const NamedLibrary name(spec);
  return RUN_ALL_TESTS();
}

}  // namespace

int chosen_errhandling() { return promised; }

ChosenFunction::ChosenFunction(std::string_view c_name) {
  static std::mutex mutex;
  static std::list<std::unique_ptr<Subject>> subjects;
  const NeutralScope neutral;
  const std::scoped_lock lock(mutex);
  const Operation operation = find_operation(c_name);
  const Subject& subject = *subjects.emplace_back(chosen_library->subject(operation));
  // The test's own mode would hide that from it.
  if (!subject.info().load_effect.empty())
    throw Error("loading the library {}", subject.info().load_effect);
  const Signature& signature = subject.operation().signature;
  if (signature != operation.signature) {
    throw Error("the library has {}, and the test calls {}", signature.declaration(c_name),
                operation.signature.declaration(c_name));
  }
  subject_ = &dynamic_cast<const CpuSubject&>(subject);
}

void ChosenFunction::operator()(const std::array<const void*, 4>& arguments,
                                const std::array<void*, 2>& results) const {
  subject_->kernel()({arguments, results, 1});
}

}  // namespace fpmath::testing

int main(int argc, char** argv) {
  try {
    ::testing::InitGoogleTest(&argc, argv);
    // After --help, GoogleTest has printed its options and runs nothing.
    if (argc == 2 && std::string_view(argv[1]) == "--help") return 0;
    return fpmath::testing::run_tests(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "fpmath: %s\n", error.what());
    return 2;
  }
}
