set(environment "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}" "CMAKE=${CMAKE_COMMAND}"
                "CMAKE_GENERATOR=${CMAKE_GENERATOR}" "CXXFLAGS=${CMAKE_CXX_FLAGS}"
                "HWY_DIR=${hwy_DIR}")
foreach(check headers find_package pkg_config subproject math_alone)
  add_test(NAME Install.${check}
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${check} "${PROJECT_BINARY_DIR}")
  set_tests_properties(Install.${check} PROPERTIES
    ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
# Each installation writes a manifest into the build folder.
set_tests_properties(Install.headers Install.find_package Install.pkg_config
  PROPERTIES RESOURCE_LOCK manifest)
add_dependencies(check-fpmath fpmath-manual fpmath_llvm_libc_compat)

# Never built: it gives clang-tidy the flags of the sources that users build by hand.
add_library(example_sources OBJECT EXCLUDE_FROM_ALL ../../examples/consumer/tiny_test.cpp
  ../../examples/consumer/tiny_expf.c ../../tools/accuracy/call.c)
set_source_files_properties(../../tools/accuracy/call.c
  PROPERTIES COMPILE_DEFINITIONS "DECLARATION=void f(void*);CALL=f(slot)")
target_link_libraries(example_sources PRIVATE fpmath::testing)
