# The functions that run fpmath in another project. docs/internals/install.md describes them.

# Why the call that was just parsed with the prefix `arg` cannot work, or nothing.
function(_fpmath_usage_problem result)
  set(problem "")
  if(NOT TARGET fpmath::fpmath)
    set(problem "fpmath lacks its command; configure it with -DFPMATH_HARNESS=ON")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    set(problem "unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(arg_KEYWORDS_MISSING_VALUES)
    set(problem "no value after ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  set(${result} "${problem}" PARENT_SCOPE)
endfunction()

# The options for the parsed LIBRARY, and for each value of these keywords.
function(_fpmath_options result)
  set(options "")
  if(DEFINED arg_LIBRARY)
    # The target may be defined after this call.
    set(is_target "$<TARGET_EXISTS:${arg_LIBRARY}>")
    if(arg_LIBRARY MATCHES "^[A-Za-z0-9_.+:-]+$")
      set(arg_LIBRARY "$<${is_target}:$<TARGET_FILE:${arg_LIBRARY}>>$<$<NOT:${is_target}>:${arg_LIBRARY}>")
    endif()
    list(APPEND options "--lib=${arg_LIBRARY}")
  endif()
  foreach(keyword IN LISTS ARGN)
    string(TOLOWER "--${keyword}" option)
    string(REPLACE _ - option "${option}")
    foreach(value IN LISTS arg_${keyword})
      list(APPEND options "${option}=${value}")
    endforeach()
  endforeach()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

# fpmath_add_audit(NAME FUNCTIONS function... [LIBRARY target|spec] [SYMBOL name]
#                  [RANGE range...] [ROUNDING mode...] [DENORMALS mode...]
#                  [MAX_ULP x] [CORRECTLY_ROUNDED] [PROFILE name]
#                  [JSON file] [OPTIONS argument...])
#
# Adds the CTest test NAME, which runs `fpmath audit` and fails if the limit is broken.
function(fpmath_add_audit name)
  cmake_parse_arguments(PARSE_ARGV 1 arg CORRECTLY_ROUNDED "LIBRARY;SYMBOL;MAX_ULP;PROFILE;JSON"
                        "FUNCTIONS;RANGE;ROUNDING;DENORMALS;OPTIONS")
  _fpmath_usage_problem(problem)
  if(NOT problem AND NOT DEFINED arg_FUNCTIONS)
    set(problem "FUNCTIONS is required")
  elseif(NOT (problem OR DEFINED arg_MAX_ULP OR DEFINED arg_PROFILE OR arg_CORRECTLY_ROUNDED))
    set(problem "without MAX_ULP, CORRECTLY_ROUNDED or PROFILE, no result could fail the test")
  endif()
  if(problem)
    message(FATAL_ERROR "fpmath_add_audit(${name}): ${problem}")
  endif()

  _fpmath_options(options SYMBOL RANGE ROUNDING DENORMALS MAX_ULP PROFILE JSON)
  if(arg_CORRECTLY_ROUNDED)
    list(APPEND options --correctly-rounded)
  endif()
  add_test(NAME ${name}
    COMMAND "$<TARGET_FILE:fpmath::fpmath>" audit ${arg_FUNCTIONS} ${options} ${arg_OPTIONS})
  set_tests_properties(${name} PROPERTIES LABELS fpmath-audit)
endfunction()

# fpmath_add_check(target|spec FILE [NAME name] [QUICK] [SYMBOL pattern...] [ROUNDING mode...]
#                  [DENORMALS mode...] [OPTIONS argument...])
#
# Adds the target and the CTest test check-fpmath-NAME, which run `fpmath check`, and the target
# update-fpmath-NAME, which writes FILE. The targets check-fpmath and update-fpmath run all of them.
function(fpmath_add_check library file)
  cmake_parse_arguments(PARSE_ARGV 2 arg QUICK NAME "SYMBOL;ROUNDING;DENORMALS;OPTIONS")
  _fpmath_usage_problem(problem)
  if(NOT DEFINED arg_NAME)
    cmake_path(GET library FILENAME arg_NAME)
    string(REGEX REPLACE "[^A-Za-z0-9_.+-]+" - arg_NAME "${arg_NAME}")
  endif()
  if(TARGET check-fpmath-${arg_NAME})
    set(problem "there is a check named ${arg_NAME}; give this one another NAME")
  endif()
  if(problem)
    message(FATAL_ERROR "fpmath_add_check(${library}): ${problem}")
  endif()

  cmake_path(ABSOLUTE_PATH file NORMALIZE)
  set(arg_LIBRARY "${library}")
  _fpmath_options(options SYMBOL ROUNDING DENORMALS)
  if(arg_QUICK)
    list(APPEND options --quick)
  endif()
  set(command "$<TARGET_FILE:fpmath::fpmath>" check "${file}" ${options} ${arg_OPTIONS})

  set(report "${CMAKE_CURRENT_BINARY_DIR}/check-fpmath-${arg_NAME}")
  add_custom_target(check-fpmath-${arg_NAME}
    # A run that cannot start must not leave the last one's pass behind.
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${report}.md" "${report}.xml"
    COMMAND ${command} "--markdown=${report}.md" "--junit=${report}.xml"
    COMMENT "Checking ${library} against ${file}" USES_TERMINAL VERBATIM)
  add_custom_target(update-fpmath-${arg_NAME} COMMAND ${command} --update
    COMMENT "Updating ${file}" USES_TERMINAL VERBATIM)
  foreach(all check-fpmath update-fpmath)
    if(NOT TARGET ${all})
      add_custom_target(${all})
    endif()
    add_dependencies(${all} ${all}-${arg_NAME})
  endforeach()

  add_test(NAME check-fpmath-${arg_NAME} COMMAND ${command})
  set_tests_properties(check-fpmath-${arg_NAME} PROPERTIES LABELS fpmath-check)
endfunction()
