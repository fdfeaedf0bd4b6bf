# Speed that needs no clock: the compilers' output is read, not run.

function(add_machine_code_test name source script)
  add_library(${name} OBJECT)
  target_link_libraries(${name} PRIVATE heddle::heddle)
  heddle_kernel_sources(${name} ${source})
  heddle_warnings(${name})
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O2> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-O2>)
  add_test(NAME machine_code.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_OBJECTS:${name}>)
  set_tests_properties(machine_code.${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND HEDDLE_BACKEND MATCHES "^(none|cuda)$"
   AND NOT CMAKE_CXX_FLAGS MATCHES "-march|-mavx|-fsanitize")
  add_machine_code_test(vector_loops vector_loops.cpp check_vector_loops.sh)
  target_include_directories(vector_loops PRIVATE ${PROJECT_SOURCE_DIR}/benchmarks)

  # The back end steers each compiler in its own way, so a g++ build asks clang too.
  find_program(HEDDLE_TEST_CLANG NAMES clang++-19 DOC "A second compiler for the test of vector loops")
  if(HEDDLE_TEST_CLANG AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_test(NAME machine_code.vector_loops_clang COMMAND sh -c [["$@" -o clang.o && "$0" clang.o]]
             ${CMAKE_CURRENT_SOURCE_DIR}/check_vector_loops.sh ${HEDDLE_TEST_CLANG} -std=c++20 -O2 -fno-math-errno
             -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/benchmarks -c ${CMAKE_CURRENT_SOURCE_DIR}/vector_loops.cpp)
    set_tests_properties(machine_code.vector_loops_clang PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endif()

if(HEDDLE_BACKEND STREQUAL "cuda")
  string(REGEX REPLACE "--Ofast-compile=[a-z]+" "" CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS}")
  add_machine_code_test(cuda_pairs cuda_pairs.cu compare_cuda_pairs.sh)
  set_target_properties(cuda_pairs PROPERTIES CUDA_ARCHITECTURES 90)

  add_test(NAME machine_code.tensor_cores
           COMMAND sh -c [["$@" -o tensor_cores.ptx && cat tensor_cores.ptx]] sh
                   ${CMAKE_CUDA_COMPILER} -std=c++20 --expt-relaxed-constexpr -DHEDDLE_DETAIL_GPU_ONLY -arch=compute_90a -ptx
                   -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/tensor_cores.cu)
  set_tests_properties(machine_code.tensor_cores PROPERTIES FAIL_REGULAR_EXPRESSION "fma\\.rn|\\.local" PASS_REGULAR_EXPRESSION
                       "cp\\.async.*wgmma\\.mma_async.*ldmatrix.*m16n8k16[.a-z0-9]*bf16.*m16n8k16[.a-z0-9]*s8.*m8n8k4")
  if(CMAKE_CUDA_HOST_COMPILER)
    set_tests_properties(machine_code.tensor_cores PROPERTIES ENVIRONMENT NVCC_APPEND_FLAGS=-ccbin=${CMAKE_CUDA_HOST_COMPILER})
  endif()

  # The benchmarks' kernels beside their CUDA peers, as device code alone.
  set(benchmarks ${PROJECT_SOURCE_DIR}/benchmarks)
  include(${benchmarks}/workloads/list.cmake)
  write_all_workloads(${CMAKE_CURRENT_BINARY_DIR}/workloads.cu)
  add_custom_command(OUTPUT workloads.cubin DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/workloads.cu DEPFILE workloads.d
    COMMAND ${CMAKE_CUDA_COMPILER} $<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}> -std=c++20
            --extended-lambda --expt-relaxed-constexpr -DNDEBUG -arch=sm_90 -I${PROJECT_SOURCE_DIR}/include -I${benchmarks}
            -include peers/cuda.cu -MD -MF workloads.d -cubin workloads.cu -o workloads.cubin
    COMMAND_EXPAND_LISTS)
  add_custom_target(cuda_workloads ALL DEPENDS workloads.cubin)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME machine_code.cuda_workloads
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/compare_workloads.py workloads.cubin)
  set_tests_properties(machine_code.cuda_workloads PROPERTIES SKIP_RETURN_CODE 77)
endif()
