# The same tests through the CMake target, in the checker, and through heddle-c++ with its plug-in. .ci/sycl runs the
# portable ones under DPC++.
set(portable buffers.cpp groups.cpp kernels.cpp matrix.cpp numbers.cpp queues.cpp)

function(add_front_test name library)
  add_executable(heddle-${name}-tests ${ARGN})
  target_link_libraries(heddle-${name}-tests PRIVATE ${library} GTest::gtest_main)
  heddle_warnings(heddle-${name}-tests)
  gtest_discover_tests(heddle-${name}-tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 120)
endfunction()

heddle_batch(plain plain ${portable} heddle.cpp)
add_front_test(sycl-front heddle::sycl ${plain})
target_compile_options(heddle-sycl-front-tests PRIVATE -O0)

if(TARGET heddle::sycl_check)
  heddle_batch(checked checked buffers.cpp groups.cpp kernels.cpp queues.cpp bugs.cpp)
  add_front_test(sycl-check heddle::sycl_check ${checked})
  set_property(SOURCE ${checked} APPEND PROPERTY COMPILE_OPTIONS -O0)
  set_target_properties(heddle-sycl-check-tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # a linter has seen most
endif()

if(TARGET heddle-driver)
  heddle_batch(widened widened groups.cpp kernels.cpp)
  add_front_test(sycl-driver heddle::sycl)
  heddle_driver_sources(heddle-sycl-driver-tests ${widened})
  set_property(SOURCE ${widened} APPEND PROPERTY COMPILE_OPTIONS -O2 -march=native -DHEDDLE_NO_CPU_DISPATCH)
  set_target_properties(heddle-sycl-driver-tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # a linter has seen these
  heddle_add_script_test(sycl-driver.commands TRUE test_driver.py ${PROJECT_BINARY_DIR}/bin/heddle-c++)
endif()
