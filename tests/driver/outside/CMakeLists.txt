cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX)

find_package(heddle REQUIRED)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE heddle::heddle)
target_compile_definitions(app PRIVATE FIRST=10)
heddle_driver_sources(app reverse.cpp)

add_executable(checked main.cpp)
target_link_libraries(checked PRIVATE heddle::check)
heddle_driver_sources(checked reverse.cpp)
