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
heddle_test_each_isa(conformance heddle-conformance)

add_test(NAME conformance.a_required_device_is_not_skipped
         COMMAND sh -c [["$0" --gtest_filter=none; echo "status $?"]] $<TARGET_FILE:heddle-conformance>)
set_tests_properties(conformance.a_required_device_is_not_skipped PROPERTIES
                     PASS_REGULAR_EXPRESSION "names is absent\nstatus 1" ENVIRONMENT HEDDLE_REQUIRE_DEVICE=cuda:99)
