# The CUDA front, which heddle-c++ uses:
#
#   include    the headers that a CUDA program sees
#   lowering   the plug-in that brings a file's device half into its host half
#   device     what device code calls, as bitcode that the plug-in links in
#   runtime    the runtime API, over heddle's queues
if(NOT TARGET heddle-driver OR NOT TARGET heddle-pass)
  return()
endif()

set(home ${CMAKE_INSTALL_LIBDIR}/heddle)
set(installed_headers ${CMAKE_INSTALL_INCLUDEDIR}/heddle/fronts/cuda)
set(generated_headers ${CMAKE_CURRENT_BINARY_DIR}/include)
include(headers.cmake)
heddle_driver_setting(cuda_include BUILD ${CMAKE_CURRENT_SOURCE_DIR}/include INSTALL ${installed_headers})
heddle_driver_setting(cuda_generated_include BUILD ${generated_headers} INSTALL ${installed_headers})
set_property(TARGET heddle-driver APPEND PROPERTY FRONT_INCLUDES cuda_include cuda_generated_include)

heddle_add_llvm_plugin(heddle-cuda-lowering
  lowering/checks.cpp lowering/ir.cpp lowering/library.cpp lowering/plugin.cpp lowering/registration.cpp
  lowering/retarget.cpp lowering/variables.cpp lowering/waiting.cpp)
target_include_directories(heddle-cuda-lowering PRIVATE .)
target_include_directories(heddle-cuda-lowering SYSTEM PRIVATE include)
heddle_driver_file(cuda_lowering heddle-cuda-lowering ${home})

add_library(heddle-cuda STATIC
  device/float16.cpp device/sort.cpp runtime/copies.cpp runtime/deadlock.cpp runtime/device.cpp runtime/events.cpp
  runtime/graphs.cpp runtime/kernels.cpp runtime/memory.cpp runtime/rounding.cpp runtime/status.cpp runtime/streams.cpp)
add_library(heddle::cuda ALIAS heddle-cuda)
target_include_directories(heddle-cuda PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_include_directories(heddle-cuda SYSTEM PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include;${generated_headers}>" $<INSTALL_INTERFACE:${installed_headers}>)
target_link_libraries(heddle-cuda PRIVATE heddle)
target_compile_definitions(heddle-cuda PRIVATE HEDDLE_NO_CPU_DISPATCH)  # its launcher only calls through a pointer
set_target_properties(heddle-cuda PROPERTIES EXPORT_NAME cuda POSITION_INDEPENDENT_CODE ON)
heddle_unity_build(heddle-cuda)
heddle_warnings(heddle-cuda)
heddle_driver_file(cuda_library heddle-cuda ${CMAKE_INSTALL_LIBDIR})
set_property(TARGET heddle-driver APPEND PROPERTY FRONT_LIBRARIES cuda_library)

# Compiles device/ for one kind of build. It stays unoptimised, as heddle's plug-in wants to find a kernel.
set(bitcode_files)
function(_heddle_add_device_library kind)
  set(device_sources)
  heddle_batch(device_sources ${kind} device/collectives.cpp device/float16.cpp device/intrinsics.cpp device/lowered.cpp
               ${sources_when_${kind}})
  set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/cuda-${kind}.bc)
  get_property(kernel_options TARGET heddle-driver PROPERTY SETTING_kernel_options)
  add_custom_command(OUTPUT ${bitcode} DEPFILE ${bitcode}.d VERBATIM
    COMMAND ${HEDDLE_CLANG} -std=c++20 -O2 -fPIC -Wall -Wextra $<$<BOOL:${HEDDLE_WERROR}>:-Werror> ${kernel_options} ${ARGN}
            -I${PROJECT_SOURCE_DIR}/include -I${CMAKE_CURRENT_SOURCE_DIR} -isystem ${CMAKE_CURRENT_SOURCE_DIR}/include
            -Xclang -no-enable-noundef-analysis
            -Xclang -disable-llvm-passes -emit-llvm -MD -MF ${bitcode}.d -c ${device_sources} -o ${bitcode}
    COMMAND_EXPAND_LISTS)
  heddle_driver_setting(cuda_${kind} BUILD ${bitcode} INSTALL ${home}/cuda-${kind}.bc)
  set(bitcode_files ${bitcode_files} ${bitcode} PARENT_SCOPE)
endfunction()

_heddle_add_device_library(fibers)
get_property(check_options TARGET heddle-driver PROPERTY SETTING_check_options)
set(sources_when_checked device/sort.cpp)
_heddle_add_device_library(checked ${check_options})
_heddle_add_device_library(widened -DHEDDLE_DETAIL_PASS)
add_custom_target(heddle-cuda-device DEPENDS ${bitcode_files})
add_dependencies(heddle-driver heddle-cuda-device)

if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(heddle-cuda heddle-cuda-lowering PROPERTIES EXCLUDE_FROM_ALL ON)
elseif(HEDDLE_INSTALL)
  install(DIRECTORY include/ ${generated_headers}/ DESTINATION ${installed_headers})
  install(TARGETS heddle-cuda EXPORT heddle-targets)
  install(TARGETS heddle-cuda-lowering DESTINATION ${home})
  install(FILES ${bitcode_files} DESTINATION ${home})
endif()
