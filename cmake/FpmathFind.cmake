# What the Find modules share.

include(FindPackageHandleStandardArgs)

# fpmath_find(PACKAGE HEADER file LIBRARIES name... [LINKS target...] FROM debian-package)
# sets PACKAGE_FOUND and defines PACKAGE::PACKAGE. Its cache variables are in upper case:
# PACKAGE_INCLUDE_DIR, and NAME_LIBRARY for each library. One that has been found already is kept.
function(fpmath_find package)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;FROM" "LIBRARIES;LINKS")
  string(TOUPPER ${package}_INCLUDE_DIR headers)
  find_path(${headers} ${arg_HEADER} PATH_SUFFIXES ${arg_LIBRARIES})
  set(variables "")
  set(files "")
  foreach(name IN LISTS arg_LIBRARIES)
    string(TOUPPER ${name}_LIBRARY variable)
    find_library(${variable} ${name})
    list(APPEND variables ${variable})
    list(APPEND files "${${variable}}")
  endforeach()
  find_package_handle_standard_args(${package} REQUIRED_VARS ${variables} ${headers}
    VERSION_VAR ${package}_VERSION REASON_FAILURE_MESSAGE "install ${arg_FROM}")
  set(${package}_FOUND ${${package}_FOUND} PARENT_SCOPE)
  if(${package}_FOUND AND NOT TARGET ${package}::${package})
    add_library(${package}::${package} INTERFACE IMPORTED)
    target_include_directories(${package}::${package} INTERFACE "${${headers}}")
    target_link_libraries(${package}::${package} INTERFACE ${files} ${arg_LINKS})
  endif()
endfunction()
