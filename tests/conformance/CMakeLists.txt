# One suite, which checks values, for every back end and sub-group width. Each file here is part of it.
file(GLOB rest CONFIGURE_DEPENDS *.cpp)
file(GLOB collectives collectives*.cpp joint.cpp subsets.cpp)
list(REMOVE_ITEM rest ${collectives})

if(NOT HEDDLE_BACKEND STREQUAL "sycl")  # whose kernels are always optimised
  set(unoptimised ${CMAKE_CURRENT_SOURCE_DIR}/subsets_unoptimised.cpp)
  list(REMOVE_ITEM rest ${unoptimised})
  # Before heddle's own options, where a debug build's stand.
  set_property(SOURCE ${unoptimised} APPEND PROPERTY COMPILE_OPTIONS $<IF:$<COMPILE_LANGUAGE:CUDA>,-G,-O0>)
endif()

if(HEDDLE_QUICK_TESTS)
  heddle_batch(batches conformance ${collectives} ${rest})
else()
  heddle_batch(batches collectives ${collectives})
  heddle_batch(batches rest ${rest})
endif()
heddle_add_test(heddle-conformance KERNELS ${batches} ${unoptimised})
# One instruction set is a third of the compile time. tests/cpu covers the others.
target_compile_definitions(heddle-conformance PRIVATE HEDDLE_NO_CPU_DISPATCH)
