# What `cmake --install` and CPack's .deb hold. docs/internals/install.md describes it.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/fpmath")
set(headers "${CMAKE_INSTALL_INCLUDEDIR}/fpmath")

# fpmath_install_component(COMPONENT name...) exports each fpmath_NAME as fpmath::NAME.
function(fpmath_install_component component)
  foreach(name IN LISTS ARGN)
    set_target_properties(fpmath_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS fpmath_${name} EXPORT ${component}
            INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  endforeach()
  install(EXPORT ${component} NAMESPACE fpmath:: FILE fpmath-${component}.cmake
          DESTINATION "${package_folder}")
endfunction()

# fpmath_install_headers(FOLDER path...) installs each FOLDER/PATH.h. The lists hold the headers that
# the manual shows, and then those that they include.
function(fpmath_install_headers folder)
  foreach(path IN LISTS ARGN)
    cmake_path(GET path PARENT_PATH below)
    install(FILES "${folder}/${path}.h" DESTINATION "${headers}/${folder}/${below}")
  endforeach()
endfunction()

fpmath_install_component(math math stencil)
fpmath_install_headers(math
  exact_sum expf expf_core fixed128_sum sum_mpi stencil/simulation
  expf_binary32 expf_binary64 expf_constants sum_terms stencil/layers stencil/plane stencil/problem
  fp/bits fp/environment fp/format fp/host_device fp/mode)

if(TARGET fpmath_testing)
  # The libraries after the first two are there only because those link them.
  fpmath_install_component(testing testing llvm_libc_compat subject verdict inputs oracle support)
  fpmath_install_headers(utils/testing
    matchers llvm_libc
    checks file_match fp_test libc_bits modes mpfr_match numbers
    llvm_libc/aliases llvm_libc/bfloat16 llvm_libc/chosen_library llvm_libc/support llvm_libc/types)
  install(FILES "${FPMATH_INCLUDE_DIR}/fpmath/testing_operations.h" DESTINATION "${headers}")
  install(DIRECTORY "${FPMATH_INCLUDE_DIR}/fpmath/llvm-libc-compat" DESTINATION "${headers}")
  target_include_directories(fpmath_llvm_libc_compat
    INTERFACE "$<INSTALL_INTERFACE:${headers}/llvm-libc-compat>")
endif()

configure_package_config_file(cmake/fpmathConfig.cmake.in fpmathConfig.cmake
  INSTALL_DESTINATION "${package_folder}")
write_basic_package_version_file(fpmathConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/fpmathConfig.cmake"
              "${PROJECT_BINARY_DIR}/fpmathConfigVersion.cmake"
              cmake/FindArb.cmake cmake/FindCsv.cmake cmake/FindDw.cmake cmake/FindMPC.cmake
              cmake/FindMPFR.cmake cmake/FpmathAudit.cmake cmake/FpmathFind.cmake
        DESTINATION "${package_folder}")

file(RELATIVE_PATH include_from_pc_folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/fpmath.pc.in fpmath.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/fpmath.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs TYPE DOC)

if(NOT FPMATH_HAVE_HARNESS)
  return()
endif()

set_target_properties(fpmath PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS fpmath EXPORT command)
fpmath_install_component(command)

fpmath_install_component(mpi mpi)

# Debian's folder for all versions of Python. From there, the package finds the command.
install(DIRECTORY python/fpmath DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)
install(DIRECTORY examples/exec examples/manual DESTINATION "${CMAKE_INSTALL_DOCDIR}/examples")

add_custom_command(OUTPUT fpmath.1 fpmath.bash
  COMMAND fpmath --man > fpmath.1
  COMMAND fpmath --completion bash > fpmath.bash
  DEPENDS fpmath VERBATIM)
add_custom_target(fpmath-manual ALL DEPENDS fpmath.1 fpmath.bash)
install(FILES "${PROJECT_BINARY_DIR}/fpmath.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${PROJECT_BINARY_DIR}/fpmath.bash" RENAME fpmath
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The fpmath project" CACHE STRING "The .deb's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION "Audits math functions against MPFR, and times them.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Archives and source files become subjects through the system's compiler and nm.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, gcc, libc6-dev")
  set(development g++ libhwy-dev libgtest-dev libfmt-dev libmpfr-dev libmpc-dev libdw-dev libcsv-dev)
  if(ARB_LIBRARY MATCHES "flint-arb")
    list(APPEND development libflint-arb-dev)
  else()
    list(APPEND development libflint-dev)
  endif()
  list(JOIN development ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libllvmlibc-22-dev, libsleef-dev, musl-dev, pocl-opencl-icd, python3-numpy")
  include(CPack)
endif()
