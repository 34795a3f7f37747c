fpmath_add_tests(support SOURCES support/input_file_test.cpp support/support_test.cpp
  support/table_file_test.cpp LIBRARIES fpmath::support)
fpmath_add_tests(packing SOURCES support/packing_test.cpp LIBRARIES fpmath::support)
fpmath_add_tests(hard SOURCES hard/built_in_lists_test.cpp hard/hard_test.cpp
                 LIBRARIES fpmath::gpu_hard)
fpmath_add_tests(compare SOURCES report/compare_test.cpp LIBRARIES fpmath::report)
fpmath_add_tests(stencil SOURCES stencil/stencil_test.cpp
                 LIBRARIES fpmath::stencil_harness hwy::hwy OpenMP::OpenMP_CXX Stb::Stb)
fpmath_add_tests(audit
  SOURCES audit/audit_test.cpp audit/subjects.cpp conform/conform_test.cpp inputs/inputs_test.cpp
          oracle/oracle_test.cpp oracle/families_test.cpp oracle/type_test.cpp
          subject/calling_test.cpp subject/piece_caller_test.cpp
          audit/rough_test.cpp oracle/expression_test.cpp
          subject/signal_column_test.cpp verdict/opencl_rules_test.cpp
          audit/flags_test.cpp conform/policy_test.cpp
          ../gpu/device_judge_test.cpp ../gpu/subject_test.cpp
  LIBRARIES fpmath::audit fpmath::libraries Arb::Arb MPC::MPC hwy::hwy)
fpmath_add_tests(verdict
  SOURCES verdict/differential_test.cpp verdict/self_check_test.cpp verdict/limits_test.cpp
          oracle/cheap_values_test.cpp audit/subjects.cpp
  LIBRARIES fpmath::audit Arb::Arb hwy::hwy)
fpmath_add_tests(audit_exhaustive EXHAUSTIVE SOURCES audit/exhaustive_test.cpp audit/subjects.cpp
  LIBRARIES fpmath::audit hwy::hwy)
fpmath_add_tests(profile SOURCES audit/profile_test.cpp LIBRARIES fpmath::audit)
fpmath_add_tests(schema SOURCES report/schema_test.cpp LIBRARIES fpmath::report)
target_compile_definitions(schema_tests PRIVATE CLI_INPUTS="${PROJECT_SOURCE_DIR}/tests/cli/Inputs")
fpmath_add_tests(trace SOURCES trace/trace_test.cpp "${PROJECT_SOURCE_DIR}/utils/trace/sampler.cpp"
                 LIBRARIES fpmath::trace)
