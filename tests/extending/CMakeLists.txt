# The function table with the entries of docs/internals/extending.md added, and nothing else changed.
set(table "${PROJECT_SOURCE_DIR}/utils/oracle/functions/functions.cpp")
set(page "${PROJECT_SOURCE_DIR}/docs/internals/extending.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}" "${page}")
file(READ "${page}" text)
string(REGEX MATCH "{\\.name = \"sech\"[^`]*" sech "${text}")
string(REGEX MATCH "{\\.name = \"powi\"[^`]*" powi "${text}")
file(READ "${table}" text)
string(REPLACE "{.name = \"sinh\"" "${sech}${powi}{.name = \"sinh\"" text "${text}")
file(CONFIGURE OUTPUT functions_with_sech.cxx CONTENT "@text@" @ONLY)
add_library(table_with_sech OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/functions_with_sech.cxx")
target_link_libraries(table_with_sech PRIVATE fpmath::oracle Arb::Arb)

# Each program again, from its own objects and that table.
set(programs "")
foreach(program fpmath audit_tests fpmath_write_headers)
  add_executable(${program}_with_sech EXCLUDE_FROM_ALL
    $<TARGET_OBJECTS:${program}> $<TARGET_OBJECTS:table_with_sech>)
  target_link_libraries(${program}_with_sech PRIVATE $<TARGET_PROPERTY:${program},LINK_LIBRARIES>)
  set_target_properties(${program}_with_sech PROPERTIES LINKER_LANGUAGE CXX
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_dependencies(check-fpmath ${program}_with_sech)
  list(APPEND programs $<TARGET_FILE:${program}_with_sech>)
endforeach()
add_test(NAME Extending.SechIsOneEntry COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/sech.sh" ${programs})
