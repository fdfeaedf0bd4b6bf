# An earlier release's examples and conformance suite, from the folder RELEASE, against today's library. .ci/released
# configures this project.
cmake_minimum_required(VERSION 3.25)
project(released LANGUAGES CXX)
enable_testing()
find_package(GTest REQUIRED)

set(HEDDLE_GPU none)
add_subdirectory(../.. heddle)
add_subdirectory(${RELEASE}/examples examples)

file(GLOB sources ${RELEASE}/tests/conformance/*.cpp ${RELEASE}/tests/support/*.cpp)
list(FILTER sources EXCLUDE REGEX "unoptimised")  # it repeats another, and nothing here is optimised
heddle_batch(batch conformance ${sources})
heddle_add_program(conformance KERNELS ${batch} LIBRARIES GTest::gtest)
target_include_directories(conformance PRIVATE ${RELEASE}/tests)
target_compile_definitions(conformance PRIVATE HEDDLE_NO_CPU_DISPATCH HEDDLE_BUILT_BACKEND="none")
add_test(NAME conformance COMMAND conformance --gtest_brief=1)
