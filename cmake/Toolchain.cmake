# Compiler settings, and the helper that applies them to a target.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  # Another project's debug build still wants its audits to be fast.
  add_compile_options("$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>>:-O2>")
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Headers are included as fpmath/FOLDER/NAME.h, in this tree as after installation.
set(FPMATH_INCLUDE_DIR "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${FPMATH_INCLUDE_DIR}/fpmath")
foreach(folder math utils gpu benchmarks tools tests)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${FPMATH_INCLUDE_DIR}/fpmath/${folder}"
       SYMBOLIC)
endforeach()

# Every error bound assumes IEEE arithmetic exactly as written, whatever flags the user adds.
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-fno-fast-math;-ffp-contract=off>"
                    "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-Werror=switch>")
# Nothing is ever interposed, so calls within a file may be inlined.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Clang reports that libstdc++ 12's std::stable_sort uses a function that libstdc++ deprecates,
  # and each `omp simd` loop that a sanitizer's checks keep it from vectorising.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-deprecated-declarations;-Wno-pass-failed>")
  # Otherwise it turns a test of a number's bits into a comparison with 0, which DAZ changes.
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-fdenormal-fp-math=dynamic FPMATH_HAVE_DYNAMIC_DENORMALS)
  if(FPMATH_HAVE_DYNAMIC_DENORMALS)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fdenormal-fp-math=dynamic>")
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  # GCC notes each std::pair that it passes in another way than GCC 9 did.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>")
endif()
if(FPMATH_WERROR)
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()

# fpmath_add_library(NAME source...) makes the static library fpmath_NAME, alias fpmath::NAME.
function(fpmath_add_library name)
  add_library(fpmath_${name} STATIC ${ARGN})
  add_library(fpmath::${name} ALIAS fpmath_${name})
  target_compile_features(fpmath_${name} PUBLIC cxx_std_20)
  target_include_directories(fpmath_${name} PUBLIC "$<BUILD_INTERFACE:${FPMATH_INCLUDE_DIR}>")
endfunction()
