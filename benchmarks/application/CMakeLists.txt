target_sources(heddle-bench-openmp PRIVATE openmp.cpp)
heddle_add_program(heddle-bench-application KERNELS main.cpp
                   LIBRARIES heddle-bench-harness heddle-bench-openmp ${CMAKE_DL_LIBS})

if(HEDDLE_BACKEND STREQUAL "cuda")
  heddle_kernel_sources(heddle-bench-application cuda.cu)
  target_compile_definitions(heddle-bench-application PRIVATE BENCH_CUDA_PEER)
endif()

if(HEDDLE_ICPX)
  set(library ${CMAKE_CURRENT_BINARY_DIR}/libdpcpp-softmax.so)
  cmake_path(GET HEDDLE_ICPX PARENT_PATH dpcpp_bin)
  add_custom_command(OUTPUT ${library} DEPENDS sycl.cpp peers.hpp WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${HEDDLE_ICPX} -fsycl -std=c++20 -O3 -shared -fPIC sycl.cpp -Wl,-rpath,${dpcpp_bin}/../lib -o ${library})
  target_sources(heddle-bench-application PRIVATE ${library})
  target_compile_definitions(heddle-bench-application PRIVATE BENCH_DPCPP_LIBRARY="${library}")
  target_link_options(heddle-bench-application PRIVATE LINKER:-rpath,${PROJECT_BINARY_DIR}/benchmarks/dpcpp)
endif()
