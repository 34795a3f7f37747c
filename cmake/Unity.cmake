# Compiles the C++ sources of each folder as one translation unit, so that headers are parsed and
# templates instantiated once. A first build is much faster, and a rebuild after an edit slower.
# The sources of one target must therefore not share a file-local name.

if(PROJECT_IS_TOP_LEVEL)
  set(unity_default OFF)
else()
  set(unity_default ON)
endif()
option(FPMATH_UNITY_BUILD "Compile each folder as one translation unit" ${unity_default})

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
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${directory}" NORMALIZE)
      set(includes_itself "")
      if(EXISTS "${source}")
        # Highway compiles such a file once for each instruction set.
        file(STRINGS "${source}" includes_itself REGEX "hwy/foreach_target\\.h")
      endif()
      if(NOT includes_itself)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties("${source}" TARGET_DIRECTORY ${target}
          PROPERTIES UNITY_GROUP ${group})
      endif()
    endforeach()
  endforeach()

  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    fpmath_unite_sources("${child}")
  endforeach()
endfunction()
