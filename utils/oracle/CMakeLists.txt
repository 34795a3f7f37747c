fpmath_add_library(oracle
  expression/bounds.cpp
  expression/calls.cpp
  expression/condition.cpp
  expression/enclosure.cpp
  expression/expansion.cpp
  expression/expression.cpp
  expression/formula.cpp
  expression/laurent.cpp
  expression/outline.cpp
  expression/parser.cpp
  expression/rational_polynomial.cpp
  expression/removable.cpp
  expression/vocabulary.cpp
  functions/complex_functions.cpp
  functions/data_model.cpp
  functions/exact_functions.cpp
  functions/functions.cpp
  functions/opencl_forms.cpp
  functions/operation.cpp
  functions/quick_doubles.cpp
  functions/quick_pairs.cpp
  functions/quick_values.cpp
  functions/special_series.cpp
  functions/unsupported.cpp
  mpfr/ball_value.cpp
  mpfr/complex_parts.cpp
  mpfr/exact.cpp
  mpfr/exact_values.cpp
  proof/block_finder.cpp
  proof/certify.cpp
  proof/certify_expression.cpp
  proof/certify_oscillator.cpp
  proof/enclose.cpp
  proof/enclosure_table.cpp
  proof/fine_polynomial.cpp
  proof/flat.cpp
  proof/local_model.cpp
  proof/progression_series.cpp
  proof/taylor_model.cpp
  proof/wide_model.cpp
  types/dyadic.cpp
  types/real.cpp
  types/series.cpp
  types/signature.cpp
  types/thread_safety.cpp
  types/type.cpp
)
fpmath_cold_except(fpmath_oracle proof/wide_model types/ functions/quick_values)
target_link_libraries(fpmath_oracle
  PUBLIC fpmath::support MPFR::MPFR
  PRIVATE Arb::Arb MPC::MPC hwy::hwy OpenMP::OpenMP_CXX)
# None of these changes a value. Without them GCC keeps roots and nested choices out of vectors.
set_property(SOURCE functions/quick_doubles.cpp PROPERTY COMPILE_OPTIONS
  -fno-math-errno -fno-trapping-math
  "$<$<CXX_COMPILER_ID:GNU>:--param=max-tree-if-conversion-phi-args=16>")
# Apart, so that a program can bring a table of its own.
set_source_files_properties(functions/functions.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
