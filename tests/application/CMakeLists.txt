# What a program has around its kernels: fused reductions, borrowed memory, event data and other layouts.
heddle_batch(batch application append_buffer.cpp borrow.cpp dlpack.cpp layouts.cpp parallel_reduce.cpp soa_buffer.cpp)
heddle_add_test(heddle-application KERNELS ${batch})
heddle_kernel_sources(heddle-application GPU_ONLY gpu_only.cpp)
target_compile_definitions(heddle-application PRIVATE HEDDLE_NO_CPU_DISPATCH)

heddle_add_script_test(application.mdspan "${HEDDLE_TEST_CLANG}" mdspan.py ${HEDDLE_TEST_CLANG})

if(HEDDLE_QUICK_TESTS AND HEDDLE_GPU_LANGUAGE STREQUAL "CUDA" AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  set_target_properties(heddle-application PROPERTIES CUDA_ARCHITECTURES 80-virtual)  # as for tests/algorithms
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  heddle_add_script_test(application.machine_code ${CMAKE_CXX_COMPILER} machine_code.py ${CMAKE_CXX_COMPILER})
  heddle_add_script_test(application.machine_code_clang "${HEDDLE_TEST_CLANG}" machine_code.py ${HEDDLE_TEST_CLANG})
  heddle_add_script_test(application.fast_math ${CMAKE_CXX_COMPILER} fast_math.py ${CMAKE_CXX_COMPILER})
  heddle_add_script_test(application.fast_math_clang "${HEDDLE_TEST_CLANG}" fast_math.py ${HEDDLE_TEST_CLANG})
endif()
