# Finds CUDA, HIP and OpenCL, each optional, and sets FPMATH_HAVE_CUDA, FPMATH_HAVE_HIP and
# FPMATH_HAVE_OPENCL.

option(FPMATH_CUDA "Use CUDA if it is found" ON)
option(FPMATH_HIP "Use HIP if it is found" ON)
option(FPMATH_OPENCL "Use OpenCL if it is found" ON)
set(FPMATH_HIP_ARCHITECTURES "gfx90a;gfx1030" CACHE STRING "The AMD GPUs to compile for")
# ./run sets this. It is not cached, so a plain CMake command builds for all common cards again.
set(for_this_machine "$ENV{FPMATH_THIS_MACHINE}")

set(FPMATH_HAVE_CUDA OFF)
if(FPMATH_CUDA)
  find_package(CUDAToolkit 12.8 QUIET)
endif()
if(FPMATH_CUDA AND CUDAToolkit_FOUND)
  if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for each family from Turing to Blackwell, which needs no help from the driver,
    # and PTX for later ones. CMake's own list would run the slow front end once for each. Here
    # families share it if they agree in having few binary64 units, or many.
    set(CMAKE_CUDA_ARCHITECTURES OFF)
    set(FPMATH_CUDA_TARGETS "arch=compute_75,code=[sm_75,sm_86,sm_120,compute_75]"
                            "arch=compute_80,code=[sm_80]" "arch=compute_90,code=[sm_90,sm_100]")
    if(for_this_machine)
      # Without a card, PTX alone will do: a driver can finish it for any.
      set(FPMATH_CUDA_TARGETS "arch=compute_75,code=[compute_75]")
      execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                      OUTPUT_VARIABLE cards RESULT_VARIABLE failed ERROR_QUIET)
      string(REPLACE "." "" cards "${cards}")
      string(REGEX MATCHALL "(7[5-9]|[89][0-9]|1[0-9][0-9])" cards "${cards}")
      if(cards AND NOT failed)
        list(REMOVE_DUPLICATES cards)
        list(TRANSFORM cards REPLACE "(.+)" "arch=compute_\\1,code=[sm_\\1,compute_\\1]"
             OUTPUT_VARIABLE FPMATH_CUDA_TARGETS)
      endif()
    endif()
  endif()
  # nvcc refuses a host compiler that is newer than it knows, so try it before relying on it.
  if(NOT CMAKE_CUDA_COMPILER)
    file(WRITE "${PROJECT_BINARY_DIR}/CMakeFiles/probe.cu" "#include <span>\n")
    execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++20 -c probe.cu
      WORKING_DIRECTORY "${PROJECT_BINARY_DIR}/CMakeFiles" RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
      set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE FILEPATH "CUDA compiler")
    endif()
  endif()
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    set(FPMATH_HAVE_CUDA ON)
    if(CMAKE_VERSION VERSION_LESS 3.25.2)
      # It does not know nvcc's flag for C++20.
      set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
      set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    endif()
    set(CMAKE_CUDA_STANDARD 20)
    foreach(targets IN LISTS FPMATH_CUDA_TARGETS)
      add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--generate-code=${targets}>")
    endforeach()
    # Kernels write each FMA that they want.
    add_compile_options(
      "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--fmad=false>"
      "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-ffp-contract=off,-Wall,-Wextra>")
    # fmt 9 turns constexpr off under nvcc, and then cannot check its format strings.
    add_compile_definitions("$<$<COMPILE_LANGUAGE:CUDA>:FMT_USE_CONSTEXPR=1>")
  endif()
endif()

set(FPMATH_HAVE_HIP OFF)
if(FPMATH_HIP)
  # CMake's own HIP language does not find Debian's ROCm, so hipcc is called directly.
  find_program(FPMATH_HIPCC hipcc HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES bin)
  find_library(FPMATH_HIP_LIBRARY amdhip64 HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES lib)
  set(FPMATH_HIP_FLAGS -x hip -std=c++20 -O3 -fPIC -ffp-contract=off -Wall -Wextra
                       -Wno-unused-command-line-argument)
  list(TRANSFORM FPMATH_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE FPMATH_HIP_TARGETS)
  if(for_this_machine AND NOT EXISTS /dev/kfd)
    list(GET FPMATH_HIP_TARGETS 0 FPMATH_HIP_TARGETS)
  endif()
  if(FPMATH_HIPCC AND FPMATH_HIP_LIBRARY AND NOT FPMATH_HIPCC_WORKS)
    file(WRITE "${PROJECT_BINARY_DIR}/CMakeFiles/probe.hip" "#include <hip/hip_runtime.h>\n")
    list(GET FPMATH_HIP_TARGETS 0 target)
    execute_process(
      COMMAND "${FPMATH_HIPCC}" ${FPMATH_HIP_FLAGS} ${target} --cuda-device-only -c probe.hip
      WORKING_DIRECTORY "${PROJECT_BINARY_DIR}/CMakeFiles" RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
      set(FPMATH_HIPCC_WORKS ON CACHE INTERNAL "")
    endif()
  endif()
  if(FPMATH_HIPCC_WORKS)
    set(FPMATH_HAVE_HIP ON)
  endif()
endif()

set(FPMATH_HAVE_OPENCL OFF)
if(FPMATH_OPENCL)
  find_package(OpenCL QUIET)
  if(OpenCL_FOUND)
    set(FPMATH_HAVE_OPENCL ON)
  endif()
endif()

fpmath_optional_part(FPMATH_HAVE_CUDA "CUDA" "CUDA 12.8 or later, with a g++ that its nvcc accepts")
fpmath_optional_part(FPMATH_HAVE_HIP "HIP" "hipcc, libamdhip64-dev and rocm-device-libs")
fpmath_optional_part(FPMATH_HAVE_OPENCL "OpenCL" "ocl-icd-opencl-dev")

# fpmath_add_kernels(TARGET source.cu...) compiles each source into TARGET once with CUDA and once
# with HIP, as far as they were found. TARGET must link fpmath::gpu and have a C++ source too.
function(fpmath_add_kernels target)
  if(FPMATH_HAVE_CUDA)
    target_sources(${target} PRIVATE ${ARGN})
  endif()
  if(NOT FPMATH_HAVE_HIP)
    return()
  endif()
  set(includes "$<REMOVE_DUPLICATES:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  foreach(source IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "${target}/${source}" name)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.hip.o")
    cmake_path(ABSOLUTE_PATH source)
    add_custom_command(OUTPUT "${object}"
      COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} "${FPMATH_HIPCC}" ${FPMATH_HIP_FLAGS}
              ${FPMATH_HIP_TARGETS} $<$<BOOL:${FPMATH_WERROR}>:-Werror>
              "-I$<JOIN:${includes},;-I>" "-D$<JOIN:${definitions},;-D>"
              -MD -MF "${object}.d" -c "${source}" -o "${object}"
      DEPENDS "${source}" DEPFILE "${object}.d"
      COMMENT "Building HIP object ${name}.hip.o" COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${object}")
  endforeach()
endfunction()
