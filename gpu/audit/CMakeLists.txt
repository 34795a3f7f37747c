fpmath_add_library(gpu_audit device_sweeper.cpp device_tiles.cpp fused_sweeper.cpp slab_plan.cpp)
fpmath_add_kernels(fpmath_gpu_audit device_cluster.cu device_columns.cu device_judge.cu fused_kernel.cu)
target_link_libraries(fpmath_gpu_audit PUBLIC fpmath::audit fpmath::gpu)
