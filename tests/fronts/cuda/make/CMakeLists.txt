cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES C CXX)

find_package(heddle REQUIRED)
add_executable(app host.cpp plain.c)
heddle_cuda_sources(app main.cu sums.cu)
set_source_files_properties(main.cu sums.cu PROPERTIES COMPILE_OPTIONS "-rdc=true;-DSTART=50")
