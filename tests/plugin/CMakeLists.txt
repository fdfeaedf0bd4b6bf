# The plug-in: each transformation on a small piece of IR, and whole kernels through heddle-c++.
cmake_path(SET llvm_programs NORMALIZE ${HEDDLE_LLVM_INCLUDE_DIR}/../bin)
find_program(HEDDLE_OPT opt PATHS ${llvm_programs} NO_DEFAULT_PATH)
find_program(HEDDLE_FILECHECK FileCheck PATHS ${llvm_programs} ${llvm_programs}/../libexec/llvm NO_DEFAULT_PATH)

# A file's second line names the pass.
file(GLOB cases CONFIGURE_DEPENDS ir/*.ll)
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  file(STRINGS ${case} passes REGEX "^; PASSES: ")
  string(REGEX REPLACE "^.* " "" passes "${passes}")
  if(HEDDLE_OPT AND HEDDLE_FILECHECK AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_test(NAME plugin.ir.${name} COMMAND sh -c [["$0" -load-pass-plugin "$1" -passes="$2" -S "$3" | "$4" "$3"]]
             ${HEDDLE_OPT} $<TARGET_FILE:heddle-pass> ${passes} ${case} ${HEDDLE_FILECHECK})
  else()
    add_test(NAME plugin.ir.${name} COMMAND sh -c "echo this needs x86-64, and LLVM opt and FileCheck; exit 77")
  endif()
  set_tests_properties(plugin.ir.${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

if(NOT TARGET heddle-driver)
  return()
endif()
set(driver ${PROJECT_BINARY_DIR}/bin/heddle-c++)
add_test(NAME plugin.step_downs
         COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check_remarks.py ${CMAKE_CURRENT_SOURCE_DIR}/step_downs.cpp ${driver} -O2)
add_test(NAME plugin.fast_math COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check_remarks.py
         ${CMAKE_CURRENT_SOURCE_DIR}/fast_math.cpp ${driver} -O2 -ffast-math)
add_test(NAME plugin.elementary COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check_remarks.py
         ${CMAKE_CURRENT_SOURCE_DIR}/elementary.cpp ${driver} -O2)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")  # where one program holds both widened kernels and fibers
  add_test(NAME plugin.random_kernels COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/random_kernels.py
           ${HEDDLE_CLANG_MAJOR}00 20 ${driver} -O2)
  set_tests_properties(plugin.random_kernels PROPERTIES COST 30)
endif()

# Each takes minutes, so `make test` has none. A level comes with the instruction set that it is to use. With
# HEDDLE_QUICK_TESTS, the suite's files are dealt out among the levels.
set(HEDDLE_PLUGIN_CONFORMANCE "" CACHE STRING "Options to run the conformance suite with through the plug-in: -O0;-O2 -march=native")
list(LENGTH HEDDLE_PLUGIN_CONFORMANCE levels)
set(turn 0)
foreach(options IN LISTS HEDDLE_PLUGIN_CONFORMANCE)
  math(EXPR turn "${turn} + 1")
  separate_arguments(options UNIX_COMMAND ${options})
  list(GET options 0 level)
  add_test(NAME plugin.conformance${level} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/conformance.sh ${CMAKE_CURRENT_BINARY_DIR}/level${level}
           $<IF:$<BOOL:${HEDDLE_QUICK_TESTS}>,${turn}~${levels},1~1>
           "$<TARGET_FILE:heddle-test-support> $<TARGET_FILE:GTest::gtest>" ${driver} ${options})
  set_tests_properties(plugin.conformance${level} PROPERTIES COST 100)
endforeach()

# For the linter.
add_library(plugin-tests-for-lint OBJECT EXCLUDE_FROM_ALL elementary.cpp fast_math.cpp step_downs.cpp widened.cpp)
target_link_libraries(plugin-tests-for-lint PRIVATE heddle-test-support)
