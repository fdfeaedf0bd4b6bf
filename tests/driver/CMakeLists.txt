# heddle-c++ as users run it: from the build tree, and from an installation that has been moved.
add_test(NAME driver.build_tree COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_driver.py BuildTree)
set(tests driver.build_tree)
if(HEDDLE_INSTALL AND NOT HEDDLE_CHECKED)
  add_test(NAME driver.installed COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_driver.py Installed)
  list(APPEND tests driver.installed)
endif()
set_tests_properties(${tests} PROPERTIES TIMEOUT 600 COST 20
                     ENVIRONMENT "HEDDLE_BUILD=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER};CMAKE=${CMAKE_COMMAND}")
