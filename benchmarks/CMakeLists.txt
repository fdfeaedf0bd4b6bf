find_package(benchmark REQUIRED)

# Makes the program heddle-bench-NAME, which report.py runs. The other arguments are those of heddle_add_program.
add_custom_target(heddle-bench-all)
function(add_benchmark name)
  heddle_add_program(heddle-bench-${name} ${ARGN})
  target_link_libraries(heddle-bench-${name} PRIVATE heddle-bench-harness)
  add_dependencies(heddle-bench-all heddle-bench-${name})
endfunction()

# Has DPC++ build SOURCE into a library, whose path the target's code finds in BENCH_DPCPP_LIBRARY. The headers follow.
function(add_dpcpp_peer target source)
  set(library ${CMAKE_CURRENT_BINARY_DIR}/libdpcpp-peer.so)
  cmake_path(GET HEDDLE_ICPX PARENT_PATH bin)
  add_custom_command(OUTPUT ${library} DEPENDS ${source} ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${HEDDLE_ICPX} -fsycl -std=c++20 -O3 -shared -fPIC -I. ${source} -Wl,-rpath,${bin}/../lib -o ${library})
  target_sources(${target} PRIVATE ${library})
  target_compile_definitions(${target} PRIVATE BENCH_DPCPP_LIBRARY="${library}")
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  if(EXISTS ${bin}/../lib/libstdc++.so.6)  # its runtimes need that one; its libgomp must not come along
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/dpcpp)
    file(CREATE_LINK ${bin}/../lib/libstdc++.so.6 ${CMAKE_CURRENT_BINARY_DIR}/dpcpp/libstdc++.so.6 SYMBOLIC)
    target_link_options(${target} PUBLIC LINKER:-rpath,${CMAKE_CURRENT_BINARY_DIR}/dpcpp)
  endif()
endfunction()

add_library(heddle-bench-harness STATIC harness.cpp)
target_include_directories(heddle-bench-harness PUBLIC .)
target_link_libraries(heddle-bench-harness PUBLIC benchmark::benchmark)
target_compile_features(heddle-bench-harness PUBLIC cxx_std_20)
heddle_warnings(heddle-bench-harness)

# The suite. heddle-bench-kernels has every workload, and heddle-bench-NAME those of workloads/NAME.cpp alone.
include(workloads/list.cmake)
add_library(heddle-bench-suite STATIC trial.cpp suite.cpp)
target_link_libraries(heddle-bench-suite PUBLIC heddle::heddle heddle-bench-harness)
heddle_warnings(heddle-bench-suite)
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
string(REGEX MATCH "-O[^ ]*" level "${CMAKE_CXX_FLAGS_${type}}")
set_property(SOURCE suite.cpp PROPERTY COMPILE_DEFINITIONS BENCH_COMPILER_PATH="${CMAKE_CXX_COMPILER}"
             "BENCH_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${level}\"")

add_benchmark(kernels LIBRARIES heddle-bench-suite)
foreach(name IN LISTS workloads)
  add_library(workload-${name} OBJECT)
  heddle_kernel_sources(workload-${name} workloads/${name}.cpp)
  target_link_libraries(workload-${name} PUBLIC heddle-bench-suite)
  heddle_warnings(workload-${name})
  set_target_properties(workload-${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(heddle-bench-kernels PRIVATE workload-${name})
  heddle_add_program(heddle-bench-${name} LIBRARIES workload-${name})
  set_target_properties(heddle-bench-${name} PROPERTIES EXCLUDE_FROM_ALL ON)
endforeach()

# Linters get all workloads as one file, and so read heddle's headers once.
write_all_workloads(${CMAKE_CURRENT_BINARY_DIR}/all_workloads.cpp)
add_library(workloads-for-lint OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/all_workloads.cpp)
target_link_libraries(workloads-for-lint PRIVATE heddle-bench-suite)

add_benchmark(flat KERNELS flat.cpp)
add_benchmark(runtime KERNELS runtime.cpp)
target_include_directories(heddle-bench-runtime PRIVATE ${PROJECT_SOURCE_DIR}/tests)

if(HEDDLE_BACKEND STREQUAL "sycl")  # the CPU back end is measured in the other builds
  heddle_kernel_sources(heddle-bench-suite peers/sycl.cpp)
  # DPC++'s default, which heddle gives up for its long ranges. Without it the peer's tree_sum is many times slower.
  set_property(SOURCE peers/sycl.cpp APPEND PROPERTY COMPILE_OPTIONS -fsycl-id-queries-fit-in-int)
  target_compile_definitions(heddle-bench-suite PRIVATE BENCH_SYCL_PEER PUBLIC HEDDLE_NO_CPU_DISPATCH)
  return()
endif()

find_program(HEDDLE_ICPX icpx HINTS $ENV{HEDDLE_DPCPP}/bin DOC "DPC++, for the benchmarks' SYCL peer")
if(HEDDLE_ICPX)
  add_dpcpp_peer(heddle-bench-suite peers/sycl.cpp peers/peer.hpp)
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)

# The peers are built for this very processor. heddle gets no such flag, and picks its instructions at run time.
add_library(heddle-bench-openmp STATIC peers/openmp.cpp peers/fibers.cpp
            collective_peers_openmp.cpp algorithm_peers_openmp.cpp)
target_include_directories(heddle-bench-openmp PRIVATE .)
target_compile_features(heddle-bench-openmp PRIVATE cxx_std_20)
target_compile_options(heddle-bench-openmp PRIVATE -O3 -march=native -fno-math-errno -fno-trapping-math)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(heddle-bench-openmp PRIVATE -mprefer-vector-width=512)  # as wide as heddle goes
endif()
target_link_libraries(heddle-bench-openmp PUBLIC OpenMP::OpenMP_CXX)
heddle_warnings(heddle-bench-openmp)

target_link_libraries(heddle-bench-suite PRIVATE heddle-bench-openmp)  # with which trial.cpp gets OpenMP too
if(TARGET clusters)  # from apps
  target_sources(heddle-bench-openmp PRIVATE peers/clustering.cpp)
  target_include_directories(heddle-bench-openmp PRIVATE ${PROJECT_SOURCE_DIR}/apps/clusters)
  target_sources(heddle-bench-kernels PRIVATE workloads/clustering.cpp)
  target_link_libraries(heddle-bench-kernels PRIVATE clusters)
endif()

add_benchmark(collectives-cpu SOURCES collectives_cpu.cpp LIBRARIES heddle-bench-openmp)
target_compile_options(heddle-bench-collectives-cpu PRIVATE -fno-math-errno -fno-trapping-math)
add_benchmark(algorithms KERNELS algorithms.cpp LIBRARIES heddle-bench-openmp)

if(HEDDLE_BACKEND STREQUAL "cuda")
  heddle_kernel_sources(heddle-bench-algorithms algorithm_peers_cub.cu)
  target_compile_definitions(heddle-bench-algorithms PRIVATE BENCH_CUDA_PEER)
  heddle_kernel_sources(heddle-bench-suite peers/cuda.cu)
  target_compile_definitions(heddle-bench-suite PRIVATE BENCH_CUDA_PEER)
  heddle_kernel_sources(heddle-bench-runtime runtime_peer.cu)
  target_compile_definitions(heddle-bench-runtime PRIVATE BENCH_CUDA_PEER)
  add_benchmark(collectives-cuda KERNELS collectives_cuda.cu)
  add_benchmark(root-group-cuda KERNELS root_group_cuda.cu)
endif()

add_benchmark(math KERNELS math.cpp)

add_benchmark(matmul-blas KERNELS matmul.cpp)
if(HEDDLE_BACKEND STREQUAL "cuda" AND TARGET CUDA::cublas)
  target_sources(heddle-bench-matmul-blas PRIVATE matmul_peer_cublas.cpp)
  target_link_libraries(heddle-bench-matmul-blas PRIVATE CUDA::cublas)
  target_compile_definitions(heddle-bench-matmul-blas PRIVATE BENCH_CUDA_PEER)
endif()
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(OPENBLAS QUIET IMPORTED_TARGET openblas)
endif()
if(OPENBLAS_FOUND)
  target_sources(heddle-bench-matmul-blas PRIVATE matmul_peer_openblas.cpp)
  target_link_libraries(heddle-bench-matmul-blas PRIVATE PkgConfig::OPENBLAS)
  target_compile_definitions(heddle-bench-matmul-blas PRIVATE BENCH_OPENBLAS_PEER)
endif()

add_subdirectory(application)
if(HEDDLE_ICPX)
  add_subdirectory(survey)
endif()
