# Compiles many C++ sources as one translation unit, so that headers are parsed and templates
# instantiated once. A first build is much faster, and a rebuild after an edit slower. The sources
# of one target must therefore not share a file-local name.
#
# A unit is a folder's sources. But a target's cold sources, which no input passes through, make one
# unit that is optimised less: see `fpmath_cold_except`.

if(PROJECT_IS_TOP_LEVEL)
  set(unity_default OFF)
else()
  set(unity_default ON)
endif()
option(FPMATH_UNITY_BUILD "Compile many sources as one translation unit" ${unity_default})

# fpmath_cold_except(TARGET [regex...]) marks the target's sources as cold, except those whose paths
# from its folder start with one of the regular expressions.
function(fpmath_cold_except target)
  list(APPEND ARGN "$")
  list(JOIN ARGN "|" hot)
  set_target_properties(${target} PROPERTIES FPMATH_HOT_SOURCES "^(${hot})")
endfunction()

# fpmath_unite_sources(DIRECTORY) applies the option to every target in and below DIRECTORY.
function(fpmath_unite_sources directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "^(STATIC_LIBRARY|EXECUTABLE)$")
      continue()
    endif()
    set_target_properties(${target} PROPERTIES
      UNITY_BUILD ${FPMATH_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
    if(NOT FPMATH_UNITY_BUILD)
      continue()
    endif()
    set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
    get_target_property(hot ${target} FPMATH_HOT_SOURCES)
    get_target_property(output ${target} BINARY_DIR)
    set_source_files_properties("${output}/CMakeFiles/${target}.dir/Unity/unity_cold_cxx.cxx"
      TARGET_DIRECTORY ${target} PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O1>")
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${directory}" NORMALIZE OUTPUT_VARIABLE path)
      set(includes_itself "")
      if(EXISTS "${path}")
        # Highway compiles such a file once for each instruction set.
        file(STRINGS "${path}" includes_itself REGEX "hwy/foreach_target\\.h")
      endif()
      cmake_path(GET path PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      if(hot AND NOT source MATCHES "${hot}")
        set(group cold)
      endif()
      if(NOT includes_itself)
        set_source_files_properties("${path}" TARGET_DIRECTORY ${target}
          PROPERTIES UNITY_GROUP ${group})
      endif()
    endforeach()
  endforeach()

  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    fpmath_unite_sources("${child}")
  endforeach()
endfunction()
