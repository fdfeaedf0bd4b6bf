# heddle-pass: the plug-in for HEDDLE_CLANG that widens item-form kernels. docs/plugin.md describes it.
if(NOT HEDDLE_PASS OR NOT HEDDLE_LLVM_INCLUDE_DIR OR HEDDLE_CHECKED OR HEDDLE_BACKEND STREQUAL "sycl")
  return()
endif()

heddle_add_llvm_plugin(heddle-pass
  blended_constants.cpp fiber_copies.cpp ir.cpp joined_masks.cpp kernels.cpp markers.cpp plugin.cpp remarks.cpp
  analysis/address_steps.cpp analysis/addresses.cpp analysis/neighbours.cpp analysis/scalar_loops.cpp
  analysis/schedule.cpp analysis/shapes.cpp analysis/spin_loops.cpp analysis/split_collectives.cpp
  kernel/group_loops.cpp kernel/idle_items.cpp kernel/inductions.cpp kernel/inline.cpp kernel/live_values.cpp kernel/private_memory.cpp
  kernel/regions.cpp kernel/signature.cpp kernel/simplify.cpp kernel/units.cpp
  widen/address.cpp widen/atomics.cpp widen/chosen_loads.cpp widen/collectives.cpp widen/control_flow.cpp widen/cost.cpp
  widen/division.cpp widen/elementary.cpp widen/gather.cpp widen/lanes.cpp widen/line_loads.cpp
  widen/longer_accesses.cpp widen/math.cpp widen/memory.cpp widen/operations.cpp widen/prefetch.cpp widen/records.cpp
  widen/replicate.cpp widen/widen.cpp)
target_include_directories(heddle-pass PRIVATE . ${PROJECT_SOURCE_DIR}/include)

# For heddle_kernel_sources. An installed heddle-config.cmake sets the same two.
set(file heddle/heddle-pass-${HEDDLE_CLANG_MAJOR}${CMAKE_SHARED_MODULE_SUFFIX})
_heddle_compiler_name(clang ${HEDDLE_CLANG})
set_target_properties(heddle PROPERTIES HEDDLE_PASS_FILE ${PROJECT_BINARY_DIR}/lib/${file} HEDDLE_PASS_CLANG "${clang}")

if(HEDDLE_INSTALL)
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/heddle)
  file(CONFIGURE OUTPUT heddle-pass.cmake @ONLY CONTENT [[
if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../@file@)
  set_target_properties(heddle::heddle PROPERTIES
    HEDDLE_PASS_FILE ${CMAKE_CURRENT_LIST_DIR}/../../@file@ HEDDLE_PASS_CLANG "@clang@")
endif()
]])
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/heddle-pass.cmake DESTINATION ${package_dir})
  install(TARGETS heddle-pass LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/heddle OPTIONAL)
endif()
