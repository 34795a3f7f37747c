# One CTest test for each file.
set(watches "$<BOOL:$<TARGET_PROPERTY:fpmath_watch,WATCHES>>")
file(GLOB scripts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^test_(.*)\\.py$" "python/\\1" name "${script}")
  add_test(NAME ${name} COMMAND "${FPMATH_PYTEST}" --quiet -rs -p no:cacheprovider
           "--basetemp=${CMAKE_CURRENT_BINARY_DIR}/${script}.tmp" "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77
    ENVIRONMENT "FPMATH_COMMAND=$<TARGET_FILE:fpmath>;PYTHONDONTWRITEBYTECODE=1;FPMATH_WATCHES=${watches}")
endforeach()
add_dependencies(check-fpmath fpmath)
