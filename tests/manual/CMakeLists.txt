# docs/internals/testing.md describes these tests.
set(readme "${PROJECT_SOURCE_DIR}/README.md")
file(GLOB_RECURSE pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")

function(add_manual_test name script)
  add_test(NAME manual/${name}
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" "$<TARGET_FILE:fpmath>" ${ARGN})
  set_tests_properties(manual/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_manual_test(readme run_page.py "${readme}")
add_manual_test(pages run_page.py ${pages})
add_manual_test(on_gpu run_page.py --gpu "${readme}" ${pages})
add_manual_test(links_and_options check_pages.py "${PROJECT_SOURCE_DIR}")
