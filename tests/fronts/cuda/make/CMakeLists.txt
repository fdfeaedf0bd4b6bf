cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES C CXX)

find_package(heddle REQUIRED)
add_executable(app host.cpp plain.c)
heddle_cuda_sources(app main.cu sums.cu)
set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_definitions(app PRIVATE START=50)
