# The device-wide algorithms against the standard library: each back end's own version, and the portable one.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
heddle_batch(batch algorithms ${sources})
heddle_add_test(heddle-algorithms KERNELS ${batch})
heddle_test_each_isa(algorithms heddle-algorithms)

# A few calls of each algorithm, for a build with a sanitizer, where all of them would take minutes.
heddle_batch(sample sample use.cpp ../check/algorithms.cpp)
heddle_add_program(heddle-algorithms-sample KERNELS ${sample} LIBRARIES heddle-test-support)
set_target_properties(heddle-algorithms-sample PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)

if(HEDDLE_QUICK_TESTS AND HEDDLE_GPU_LANGUAGE STREQUAL "CUDA" AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # The dearest kernels of all stop at barely optimised PTX. The conformance suite takes their primitives further.
  set_target_properties(heddle-algorithms PROPERTIES CUDA_ARCHITECTURES 80-virtual)
  target_compile_options(heddle-algorithms PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--Ofast-compile=max>)
endif()
