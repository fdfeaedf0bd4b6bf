# heddle_driver_sources(<target> <source>...)
#
# Adds kernel sources that heddle-c++ compiles, for the CPU and with heddle's plug-in, whatever the project's compiler
# is. They get the target's own options. Call it in place of heddle_kernel_sources.
function(heddle_driver_sources target)
  _heddle_send_to_driver(${target} plain ${ARGN})
endfunction()

# heddle_cuda_sources(<target> <source>...)
#
# The same for CUDA files, which then run on the CPU. The target gets CUDA's runtime API, for its other files too.
function(heddle_cuda_sources target)
  if(NOT TARGET heddle::cuda)
    message(FATAL_ERROR "this heddle has no CUDA front: build it where clang 19 to 22 and LLVM's development files are installed")
  endif()
  _heddle_send_to_driver(${target} cuda ${ARGN})
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
               $<$<BOOL:$<TARGET_PROPERTY:CUDA_SEPARABLE_COMPILATION>>:-rdc=true>)
  foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)  # whichever form of target_link_libraries the project uses
    set_property(TARGET ${target} APPEND PROPERTY ${property} heddle::cuda)
  endforeach()
endfunction()

# The driver becomes the target's compiler launcher, and takes over the files that carry its mark.
function(_heddle_send_to_driver target front)
  if(NOT TARGET heddle::driver)
    message(FATAL_ERROR "this heddle has no heddle-c++: build it where Python 3.10 and clang 19 to 22 are installed")
  endif()
  target_sources(${target} PRIVATE ${ARGN})
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} PROPERTY LANGUAGE CXX)
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_DEFINITIONS HEDDLE_DETAIL_FRONT=${front})
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  if(TARGET heddle-driver)  # heddle is part of this build
    add_dependencies(${target} heddle-driver)
  endif()

  get_target_property(driver heddle::driver IMPORTED_LOCATION)
  get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  if(NOT driver IN_LIST launcher)
    separate_arguments(compiler_arguments NATIVE_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
    set(words ${launcher} compiler ${compiler_arguments})
    list(LENGTH words count)
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER ${driver} --launch=${count} ${launcher})
  endif()
endfunction()
