# A user's project, which has the manual's lines. The tests add examples/first.cpp, as main.cpp, to a copy of it.
cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX)

if(HEDDLE_URL)
  include(FetchContent)
  FetchContent_Declare(heddle GIT_REPOSITORY ${HEDDLE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(heddle)
else()
  find_package(heddle REQUIRED)
  find_package(heddle 1.0 REQUIRED)  # any later release will do, and may be found twice
endif()
enable_testing()

add_executable(app main.cpp)
target_link_libraries(app PRIVATE heddle::heddle)
heddle_kernel_sources(app main.cpp)

add_executable(checked main.cpp)
target_link_libraries(checked PRIVATE heddle::check)
heddle_kernel_sources(checked main.cpp)

# A kernel in a shared library, launched on a queue of the program's.
add_library(reverse SHARED)
target_link_libraries(reverse PUBLIC heddle::heddle)
heddle_kernel_sources(reverse reverse.cpp)
add_executable(shared driver.cpp)
target_link_libraries(shared PRIVATE heddle::heddle reverse)

# The same sources, checked.
add_executable(racy driver.cpp)
target_link_libraries(racy PRIVATE heddle::check)
heddle_kernel_sources(racy reverse.cpp)

# The tests add tests/fronts/sycl/program.cpp and examples/cuda/sum.cu too.
if(TARGET heddle::sycl)
  add_executable(sycl_app sycl.cpp)
  target_link_libraries(sycl_app PRIVATE heddle::sycl)
endif()
if(TARGET heddle::cuda)
  add_executable(cuda_app)
  heddle_cuda_sources(cuda_app sum.cu)
endif()
