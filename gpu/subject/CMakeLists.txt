fpmath_add_library(gpu_subject
  builtins.cpp
  device_program.cpp
  file_functions.cpp
  fused_subject.cpp
  gpu_library.cpp
  gpu_subject.cpp
  guarded_library.cpp
  kernel_call.cpp
  kernel_compiler.cpp
  kernel_reproducer.cpp
  nvrtc.cpp
  plain_c.cpp
  ported_library.cpp
)
fpmath_cold_except(fpmath_gpu_subject)
fpmath_add_kernels(fpmath_gpu_subject device_kernel.cu device_memory_handle.cu)
target_link_libraries(fpmath_gpu_subject PUBLIC fpmath::gpu_audit fpmath::subject)
set_source_files_properties(kernel_compiler.cpp PROPERTIES COMPILE_DEFINITIONS FPMATH_HIPCC="${FPMATH_HIPCC}")
set_source_files_properties(nvrtc.cpp PROPERTIES
  COMPILE_DEFINITIONS FPMATH_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
if(FPMATH_HAVE_OPENCL)
  target_sources(fpmath_gpu_subject PRIVATE opencl_library.cpp)
  target_link_libraries(fpmath_gpu_subject PRIVATE fpmath::opencl)
endif()

# NVRTC compiles these two at run time, so each becomes a string.
foreach(source IN ITEMS ../audit/fused_sweep.h c_library.cuh)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  cmake_path(GET source STEM name)
  file(READ ${source} text)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"source(@text@)source\"\n" @ONLY)
endforeach()
target_include_directories(fpmath_gpu_subject PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
