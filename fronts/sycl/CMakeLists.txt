# heddle::sycl and heddle::sycl_check: <sycl/sycl.hpp> for an ordinary compiler. One runtime serves both.
if(HEDDLE_BACKEND STREQUAL "sycl")  # that build has a SYCL compiler's own header
  return()
endif()

set(installed_headers ${CMAKE_INSTALL_INCLUDEDIR}/heddle/fronts/sycl)

add_library(heddle-sycl-runtime STATIC src/buffer.cpp src/device.cpp src/exception.cpp src/graph.cpp src/handler.cpp
            src/local_memory.cpp src/queue.cpp src/scheduler.cpp src/specialization.cpp src/stream.cpp src/usm.cpp)
target_include_directories(heddle-sycl-runtime PRIVATE include)
target_link_libraries(heddle-sycl-runtime PRIVATE heddle)
target_compile_definitions(heddle-sycl-runtime PRIVATE HEDDLE_VERSION_TEXT="${PROJECT_VERSION}")
set_target_properties(heddle-sycl-runtime PROPERTIES
  OUTPUT_NAME heddle-sycl EXPORT_NAME sycl_runtime POSITION_INDEPENDENT_CODE ON)
heddle_unity_build(heddle-sycl-runtime)
heddle_warnings(heddle-sycl-runtime)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(heddle-sycl-runtime PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Every file of such a target may hold kernels, and so gets what heddle_kernel_sources gives one.
function(_heddle_add_sycl_target name library)
  add_library(heddle-${name} INTERFACE)
  add_library(heddle::${name} ALIAS heddle-${name})
  set_target_properties(heddle-${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(heddle-${name} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${installed_headers}>)
  target_link_libraries(heddle-${name} INTERFACE heddle-sycl-runtime ${library})
  target_compile_definitions(heddle-${name} INTERFACE SYCL_IMPLEMENTATION_HEDDLE=1 SYCL_LANGUAGE_VERSION=202012L)
  _heddle_kernel_options(options)
  _heddle_gnu_kernel_options(gnu_options)
  target_compile_options(heddle-${name} INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:${options}>" "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:${gnu_options}>")
  set(targets ${targets} heddle-${name} PARENT_SCOPE)
endfunction()

set(targets heddle-sycl-runtime)
_heddle_add_sycl_target(sycl heddle)
if(TARGET heddle-check)
  _heddle_add_sycl_target(sycl_check heddle-check)
endif()

if(TARGET heddle-driver)
  heddle_driver_setting(sycl_include BUILD ${CMAKE_CURRENT_SOURCE_DIR}/include INSTALL ${installed_headers})
  heddle_driver_file(sycl_library heddle-sycl-runtime ${CMAKE_INSTALL_LIBDIR})
  set_property(TARGET heddle-driver APPEND PROPERTY FRONT_LIBRARIES sycl_library)
endif()

if(HEDDLE_INSTALL AND PROJECT_IS_TOP_LEVEL)
  install(TARGETS ${targets} EXPORT heddle-targets)
  install(DIRECTORY include/ DESTINATION ${installed_headers})
endif()
