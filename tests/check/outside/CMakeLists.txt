# The planted bugs and the findings as a user's project, which finds an installed heddle and may have another compiler.
cmake_minimum_required(VERSION 3.25)
project(planted_bugs LANGUAGES CXX)
find_package(heddle REQUIRED)

add_executable(planted-bugs ../run_planted_bugs.cpp)
heddle_kernel_sources(planted-bugs ../planted_bugs.cpp)
target_link_libraries(planted-bugs PRIVATE heddle::check)
target_compile_definitions(planted-bugs PRIVATE "PLANTED_BUGS_SOURCE=\"${PROJECT_SOURCE_DIR}/../planted_bugs.cpp\"")

find_package(GTest REQUIRED)
add_executable(findings ../findings.cpp)
target_link_libraries(findings PRIVATE heddle::check GTest::gtest_main)
