fpmath_add_tests(gpu SOURCES gpu_test.cpp nvrtc_test.cpp
  LIBRARIES fpmath::gpu_subject OpenMP::OpenMP_CXX $<TARGET_NAME_IF_EXISTS:fpmath_opencl>)
fpmath_add_kernels(gpu_tests kernels.cu)

fpmath_add_tests(gpu_library SOURCES device_file_test.cpp fused_sweep_test.cpp
  guarded_library_test.cpp
  LIBRARIES fpmath::gpu_subject)
fpmath_add_tests(gpu_sums SOURCES sums_test.cpp LIBRARIES fpmath::gpu_sums)
fpmath_add_tests(sums_exhaustive EXHAUSTIVE SOURCES sums_exhaustive_test.cpp
  LIBRARIES fpmath::gpu_sums)

# No test machine runs the AMD route, so it is compiled, and must become the instruction.
find_program(FPMATH_CLANG NAMES clang-22 clang-18 clang-15 clang)
if(FPMATH_CLANG)
  add_test(NAME AtomicAdd.AmdRouteCompiles
    COMMAND "${FPMATH_CLANG}" --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -DROUTE_AMD -O2 -S
            -o - "${PROJECT_SOURCE_DIR}/gpu/sums/atomic_add.cl")
  set_tests_properties(AtomicAdd.AmdRouteCompiles PROPERTIES
    PASS_REGULAR_EXPRESSION global_atomic_add_f32)
endif()

if(FPMATH_FILECHECK)
  set(script bash "${CMAKE_CURRENT_SOURCE_DIR}/assembly.sh")
  set(includes "$<REMOVE_DUPLICATES:$<TARGET_PROPERTY:fpmath_gpu,INCLUDE_DIRECTORIES>>")
  set(flags "-I$<JOIN:${includes},$<SEMICOLON>-I>" -DFPMATH_HAVE_CUDA=1 -DFPMATH_HAVE_HIP=1)
  if(FPMATH_HAVE_CUDA)
    add_test(NAME gpu/assembly/cuda COMMAND_EXPAND_LISTS
      COMMAND ${script} cuda "${FPMATH_FILECHECK}" "${CMAKE_CUDA_COMPILER}" -std=c++20
              --expt-relaxed-constexpr -DFMT_USE_CONSTEXPR=1 ${flags})
  endif()
  if(FPMATH_HAVE_HIP)
    add_test(NAME gpu/assembly/hip COMMAND_EXPAND_LISTS
      COMMAND ${script} hip "${FPMATH_FILECHECK}" "${FPMATH_HIPCC}" ${FPMATH_HIP_FLAGS} ${flags})
  endif()
endif()

# Since CUDA 13, each piece of machine code records the command that made it.
if(FPMATH_HAVE_CUDA AND FPMATH_CUDA_TARGETS AND NOT for_this_machine AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13)
  add_test(NAME gpu/machine_code_for_common_cards
    COMMAND bash -c "for sm in 75 80 86 90 100 120; do grep -qa \"arch sm_$sm \" \"$0\" || exit; done"
            $<TARGET_FILE:fpmath_gpu>)
endif()
