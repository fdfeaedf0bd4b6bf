# The checker's own tests. They run with -DHEDDLE_CHECKED=ON, which links every program with heddle::check.
heddle_add_program(heddle-planted-bugs KERNELS planted_bugs.cpp SOURCES run_planted_bugs.cpp)
set_property(SOURCE run_planted_bugs.cpp PROPERTY COMPILE_DEFINITIONS
             "PLANTED_BUGS_SOURCE=\"${CMAKE_CURRENT_SOURCE_DIR}/planted_bugs.cpp\"")
if(NOT HEDDLE_CHECKED)  # then it serves compare_with_compute_sanitizer.sh alone
  set_target_properties(heddle-planted-bugs PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

heddle_add_program(test-checker KERNELS algorithms.cpp checker.cpp toolchain.cpp LIBRARIES heddle-test-support)
target_include_directories(test-checker PRIVATE ${PROJECT_SOURCE_DIR}/src)

foreach(settings width=32 width=64,seed=1)
  add_test(NAME check.planted_bugs/${settings} COMMAND heddle-planted-bugs)
  add_test(NAME check.checker/${settings} COMMAND test-checker)
  set_tests_properties(check.planted_bugs/${settings} check.checker/${settings} PROPERTIES
                       ENVIRONMENT HEDDLE_CHECK=${settings} TIMEOUT 300)
endforeach()

# The shell turns the abort from the uncaught error into an exit status.
add_test(NAME check.bad_setting COMMAND sh -c "\"$0\" || exit 1" $<TARGET_FILE:test-checker>)
set_tests_properties(check.bad_setting PROPERTIES ENVIRONMENT HEDDLE_CHECK=width=48
                     PASS_REGULAR_EXPRESSION "HEDDLE_CHECK: .width=48. is not width=32")
