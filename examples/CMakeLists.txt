heddle_add_program(example-first KERNELS first.cpp)
add_test(NAME example.first COMMAND example-first)
set_tests_properties(example.first PROPERTIES PASS_REGULAR_EXPRESSION "^512 512 512 464")

# These check their own results.
foreach(name compaction histogram matmul)
  heddle_add_program(example-${name} KERNELS ${name}.cpp)
  add_test(NAME example.${name} COMMAND example-${name})
endforeach()

# So do these, which are too small to gain from a copy of each kernel for each instruction set.
foreach(name alignment conjugate_gradient event_pipeline lu softmax spmv)
  heddle_add_program(example-${name} KERNELS ${name}.cpp)
  target_compile_definitions(example-${name} PRIVATE HEDDLE_NO_CPU_DISPATCH)
  add_test(NAME example.${name} COMMAND example-${name})
endforeach()
if(HEDDLE_BACKEND STREQUAL "cuda" AND TARGET CUDA::cublas AND NOT HEDDLE_CHECKED)
  heddle_add_program(example-cublas KERNELS cublas.cpp LIBRARIES CUDA::cublas)
  target_compile_definitions(example-cublas PRIVATE HEDDLE_NO_CPU_DISPATCH)
  add_test(NAME example.cublas COMMAND example-cublas)
  set_tests_properties(example.cublas PROPERTIES SKIP_REGULAR_EXPRESSION "there is no device")
endif()

add_subdirectory(python)

# What `make demo` builds. The programs in cuda/ and sycl/ are built by heddle-c++, there and in tests/package.
add_custom_target(heddle-demo)
add_dependencies(heddle-demo heddle-clusters heddle-info)
if(TARGET heddle-driver)
  add_dependencies(heddle-demo heddle-driver)
endif()
