// Libraries that are other programs: `exec:COMMAND`, and Python.
#pragma once

#include "fpmath/utils/oracle/functions/data_model.h"
#include "fpmath/utils/subject/library.h"

namespace fpmath::inline subject {

/// The specs of such libraries, for lists and suggestions.
[[nodiscard]] std::vector<std::string> program_library_names();

/// Whether `spec` is exec:COMMAND.
[[nodiscard]] bool is_exec(const std::string& spec);

/// Whether `spec` is python:NAME, or a .py file with any variants.
[[nodiscard]] bool is_python_library(const std::string& spec);

/// Null if `spec` names no program. Its subjects are `ProgramSubject`s. `python` is the
/// interpreter, or empty for that of FPMATH_PYTHON, or else python3. If the program dies or stalls
/// over a function, `has` throws `LoadFailure`, and the subject is a `FailedSubject`. `model` is
/// that of a command.
[[nodiscard]] std::unique_ptr<Library> open_program(const std::string& spec,
                                                    const LibraryOptions& options,
                                                    const std::string& python,
                                                    DataModel model = {});

}  // namespace fpmath::inline subject
