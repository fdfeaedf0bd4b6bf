if(NOT HEDDLE_ICPX)
  return()
endif()

set(library ${CMAKE_CURRENT_BINARY_DIR}/libdpcpp-survey.so)
cmake_path(GET HEDDLE_ICPX PARENT_PATH dpcpp_bin)
add_custom_command(OUTPUT ${library} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS problems.cpp problems.hpp dialect.hpp fields.hpp particles.hpp
  COMMAND ${HEDDLE_ICPX} -fsycl -std=c++20 -O3 -shared -fPIC problems.cpp -Wl,-rpath,${dpcpp_bin}/../lib -o ${library})

heddle_add_program(heddle-bench-survey KERNELS problems.cpp SOURCES main.cpp ${library}
                   LIBRARIES heddle-bench-harness ${CMAKE_DL_LIBS})
target_compile_definitions(heddle-bench-survey PRIVATE BENCH_DPCPP_LIBRARY="${library}")
target_link_options(heddle-bench-survey PRIVATE LINKER:-rpath,${PROJECT_BINARY_DIR}/benchmarks/dpcpp)
