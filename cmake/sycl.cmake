# The SYCL back end, with DPC++ as the C++ compiler.

set(HEDDLE_SYCL_TARGETS spir64 CACHE STRING "What SYCL kernels are compiled for: a list for -fsycl-targets")
set(HEDDLE_SYCL_FLAGS "" CACHE STRING "More options for compiling and linking SYCL kernels")

block()
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_FLAGS -fsycl)
  check_cxx_source_compiles("#include <sycl/ext/oneapi/work_group_static.hpp>\nint main() {}" HEDDLE_HAVE_DPCPP)
  if(NOT HEDDLE_HAVE_DPCPP)
    unset(HEDDLE_HAVE_DPCPP CACHE)
    message(FATAL_ERROR "HEDDLE_GPU=sycl needs DPC++ (icpx) with <sycl/ext/oneapi/work_group_static.hpp>, but the C++ "
                        "compiler is ${CMAKE_CXX_COMPILER}: configure a fresh build with -DCMAKE_CXX_COMPILER=icpx")
  endif()
endblock()

# Some packages of DPC++ come without OpenMP.
if(NOT HEDDLE_TBB)
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(NOT OpenMP_CXX_FOUND)
    message(STATUS "heddle: this DPC++ has no OpenMP, so oneTBB runs the CPU's threads")
    set(HEDDLE_TBB ON CACHE BOOL "Run the CPU's threads with oneTBB instead of OpenMP" FORCE)
  endif()
endif()

# Adds the SYCL runtime to the library. Called from src/.
function(heddle_add_sycl_runtime target)
  list(JOIN HEDDLE_SYCL_TARGETS , targets)
  separate_arguments(more NATIVE_COMMAND "${HEDDLE_SYCL_FLAGS}")
  set(options -fsycl -fno-sycl-id-queries-fit-in-int -fsycl-targets=${targets} ${more})

  set(sources backend/sycl/device.cpp backend/sycl/queue.cpp)
  target_sources(${target} PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${options}")

  # A kernel in an image of its own is built for its device only if it is launched, and may use what other devices lack.
  list(JOIN options " " link_options)
  target_link_options(${target} PUBLIC "SHELL:${link_options} -fsycl-device-code-split=per_kernel")
  cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_dir)
  cmake_path(GET compiler_dir PARENT_PATH prefix)
  if(EXISTS ${prefix}/lib/libsycl.so)  # DPC++ does not record where its libraries are
    target_link_options(${target} PUBLIC LINKER:-rpath,${prefix}/lib)
  endif()

  list(APPEND options -Xarch_device -O2)  # backend/sycl/backend.hpp says why
  set_target_properties(${target} PROPERTIES HEDDLE_SYCL_OPTIONS "${options}")
  set_property(TARGET ${target} APPEND PROPERTY EXPORT_PROPERTIES HEDDLE_SYCL_OPTIONS)
endfunction()
