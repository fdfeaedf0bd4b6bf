# The checker's own tests. They run with -DHEDDLE_CHECKED=ON, which links every program with heddle::check.
heddle_add_program(heddle-planted-bugs KERNELS planted_bugs.cpp SOURCES run_planted_bugs.cpp)
set_property(SOURCE run_planted_bugs.cpp PROPERTY COMPILE_DEFINITIONS
             "PLANTED_BUGS_SOURCE=\"${CMAKE_CURRENT_SOURCE_DIR}/planted_bugs.cpp\"")
if(NOT HEDDLE_CHECKED)  # then it serves compare_with_compute_sanitizer.sh alone
  set_target_properties(heddle-planted-bugs PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
heddle_add_program(test-checker KERNELS algorithms.cpp checker.cpp findings.cpp host_races.cpp matrix.cpp
                   root_group.cpp toolchain.cpp LIBRARIES heddle-test-support OpenMP::OpenMP_CXX)
target_include_directories(test-checker PRIVATE ${PROJECT_SOURCE_DIR}/src)

foreach(settings width=32 width=64,seed=1)
  add_test(NAME check.planted_bugs/${settings} COMMAND heddle-planted-bugs)
  add_test(NAME check.checker/${settings} COMMAND test-checker)
  set_tests_properties(check.planted_bugs/${settings} check.checker/${settings} PROPERTIES
                       ENVIRONMENT HEDDLE_CHECK=${settings} TIMEOUT 300)
endforeach()

heddle_add_program(test-known-reports KERNELS known_reports.cpp)
heddle_add_script_test(check.settings TRUE test_settings.py $<TARGET_FILE:test-known-reports>)

# The reader of symbols for compilers without libbacktrace, which the linker prefers to the library's.
heddle_add_program(test-addr2line KERNELS known_reports.cpp
                   SOURCES ${PROJECT_SOURCE_DIR}/src/backend/check/symbols_addr2line.cpp)
target_include_directories(test-addr2line PRIVATE ${PROJECT_SOURCE_DIR}/src)
heddle_add_script_test(check.addr2line TRUE test_settings.py $<TARGET_FILE:test-addr2line> Sarif.test_results_outlast_a_crash
                       Suppressions.test_the_printed_line_hides_its_report_and_no_other)

heddle_add_program(example-racy KERNELS ${PROJECT_SOURCE_DIR}/examples/racy.cpp)
add_test(NAME check.racy_example COMMAND example-racy)
set_tests_properties(check.racy_example PROPERTIES PASS_REGULAR_EXPRESSION "data race in kernel reverse.*racy\\.cpp:9")

heddle_add_program(heddle-check-cost KERNELS cost.cpp)

# The shell turns the abort from the uncaught error into an exit status.
add_test(NAME check.bad_setting COMMAND sh -c "\"$0\" || exit 1" $<TARGET_FILE:test-checker>)
set_tests_properties(check.bad_setting PROPERTIES ENVIRONMENT HEDDLE_CHECK=width=48
                     PASS_REGULAR_EXPRESSION "HEDDLE_CHECK: .width=48. is not width=32")
