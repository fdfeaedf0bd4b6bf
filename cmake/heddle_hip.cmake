# Finds HIP and its compiler, for heddle's own build and for projects that use an installed heddle.

# Sets `variable` to a number in hip_version.h.
function(_heddle_hip_version variable part)
  file(STRINGS ${HEDDLE_HIP_INCLUDE_DIR}/hip/hip_version.h line REGEX "#define HIP_VERSION_${part} ")
  string(REGEX MATCH "[0-9]+" number "${line}")
  set(${variable} ${number} PARENT_SCOPE)
endfunction()

# Sets HEDDLE_HIP_INCLUDE_DIR, which is all that HIP's NVIDIA platform consists of.
function(_heddle_find_hip_headers)
  find_path(HEDDLE_HIP_INCLUDE_DIR hip/hip_runtime.h HINTS ${ROCM_PATH} ENV ROCM_PATH ENV HIP_PATH PATH_SUFFIXES include
            NO_DEFAULT_PATH)
  find_path(HEDDLE_HIP_INCLUDE_DIR hip/hip_runtime.h HINTS ${ARGN} PATHS /opt/rocm PATH_SUFFIXES include)
  if(NOT HEDDLE_HIP_INCLUDE_DIR)
    message(FATAL_ERROR "HEDDLE_GPU=hip needs hip/hip_runtime.h: install ROCm (Debian: libamdhip64-dev) or set ROCM_PATH")
  endif()
endfunction()

function(_heddle_is_recent_clang result candidate)
  execute_process(COMMAND ${candidate} -dumpversion OUTPUT_VARIABLE version ERROR_QUIET OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT version VERSION_GREATER_EQUAL 17)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets what enable_language(HIP) reads: the compiler, its flags, the architectures and ROCm's root.
function(_heddle_choose_hip_compiler rocm)
  if(NOT DEFINED CMAKE_HIP_ARCHITECTURES)
    # This machine's GPUs. With none at hand, one architecture of each width.
    find_program(enumerator rocm_agent_enumerator HINTS ${rocm}/bin NO_CACHE)
    execute_process(COMMAND ${enumerator} -t GPU OUTPUT_VARIABLE present ERROR_QUIET)
    string(REGEX MATCHALL "gfx[1-9][0-9a-f]+" present "${present}")
    list(REMOVE_DUPLICATES present)
    if(NOT present)
      set(present gfx90a gfx1030)
    endif()
    set(CMAKE_HIP_ARCHITECTURES "${present}" CACHE STRING "HIP architectures")
  endif()

  if(NOT CMAKE_HIP_COMPILER AND DEFINED ENV{HIPCXX})
    set(CMAKE_HIP_COMPILER "$ENV{HIPCXX}" CACHE FILEPATH "HIP compiler" FORCE)
  endif()
  find_program(CMAKE_HIP_COMPILER NAMES ${ARGN} clang++ clang++-19 clang++-20 clang++-18 clang++-17 NAMES_PER_DIR
               HINTS ${rocm}/lib/llvm/bin ${rocm}/llvm/bin VALIDATOR _heddle_is_recent_clang)
  if(NOT CMAKE_HIP_COMPILER)
    message(FATAL_ERROR "HEDDLE_GPU=hip needs clang++ 17 or later (ROCm's, or Debian's clang-19): set CMAKE_HIP_COMPILER")
  endif()

  # Only ROCm's own clang knows where ROCm's parts are.
  find_path(HEDDLE_HIP_BITCODE_DIR ockl.bc HINTS ${rocm}/lib/${CMAKE_LIBRARY_ARCHITECTURE} ${rocm}/lib64 ${rocm}/lib ${rocm}
            PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} PATH_SUFFIXES amdgcn/bitcode)
  set(options --rocm-path=${rocm})
  if(NOT rocm STREQUAL "/usr")  # clang looks in that ROCm last, and would find a distribution's HIP first
    list(APPEND options -isystem ${HEDDLE_HIP_INCLUDE_DIR})
  endif()
  if(HEDDLE_HIP_BITCODE_DIR)
    list(APPEND options --rocm-device-lib-path=${HEDDLE_HIP_BITCODE_DIR})
  endif()
  _heddle_hip_version(major MAJOR)
  if(major LESS 6)
    list(APPEND options -mcode-object-version=4)  # the newest that its runtime loads
  endif()
  set(CMAKE_HIP_FLAGS "$ENV{HIPFLAGS}" CACHE STRING "Flags used by the HIP compiler")
  if(NOT CMAKE_HIP_FLAGS MATCHES "--rocm-path")
    list(JOIN options " " text)
    set(CMAKE_HIP_FLAGS "--start-no-unused-arguments ${text} --end-no-unused-arguments ${CMAKE_HIP_FLAGS}")
    set_property(CACHE CMAKE_HIP_FLAGS PROPERTY VALUE "${CMAKE_HIP_FLAGS}")
  endif()

  # CMake would bury the missing piece in a long log.
  set(stand_in ${CMAKE_BINARY_DIR}/CMakeFiles/heddle-rocm)
  if(NOT EXISTS ${stand_in}/probe.o)
    file(WRITE ${stand_in}/probe.hip "#include <hip/hip_runtime.h>\n__global__ void probe() {}\n")
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_HIP_FLAGS}")
    execute_process(COMMAND ${CMAKE_HIP_COMPILER} ${flags} -c probe.hip --offload-arch=gfx90a
                    WORKING_DIRECTORY ${stand_in} RESULT_VARIABLE failure ERROR_VARIABLE why)
    if(failure)
      message(FATAL_ERROR "HEDDLE_GPU=hip needs a clang++ with ROCm's device libraries, lld and clang-offload-bundler "
                          "(Debian: rocm-device-libs, lld-19, clang-tools-19). ${CMAKE_HIP_COMPILER} said: ${why}${failure}")
    endif()
  endif()

  # CMake insists on this package at this place, where Debian has none. heddle links the runtime itself, so an empty one
  # serves.
  if(NOT EXISTS ${rocm}/lib/cmake/hip-lang)
    file(WRITE ${stand_in}/lib/cmake/hip-lang/hip-lang-config.cmake "")
    set(rocm ${stand_in})
  endif()
  set(CMAKE_HIP_COMPILER_ROCM_ROOT ${rocm} PARENT_SCOPE)
endfunction()

# Enables the HIP language for AMD GPUs and defines heddle::hip_runtime. For an installed heddle the
# arguments are the ROCm and the compiler that it was built with, which serve unless the project names its own.
macro(_heddle_enable_hip)
  set(_heddle_hints ${ARGN})
  list(POP_FRONT _heddle_hints _heddle_rocm)
  _heddle_find_hip_headers(${_heddle_rocm})
  cmake_path(GET HEDDLE_HIP_INCLUDE_DIR PARENT_PATH _heddle_rocm)
  find_library(HEDDLE_HIP_LIBRARY amdhip64 HINTS ${_heddle_rocm} PATH_SUFFIXES lib lib64)
  if(NOT HEDDLE_HIP_LIBRARY)
    message(FATAL_ERROR "HEDDLE_GPU=hip needs libamdhip64: install ROCm (Debian: libamdhip64-dev) or set ROCM_PATH")
  endif()
  if(NOT CMAKE_HIP_COMPILER_LOADED)
    _heddle_choose_hip_compiler(${_heddle_rocm} ${_heddle_hints})
    enable_language(HIP)
  endif()
  if(NOT TARGET heddle::hip_runtime)
    add_library(heddle::hip_runtime UNKNOWN IMPORTED GLOBAL)
    set_target_properties(heddle::hip_runtime PROPERTIES IMPORTED_LOCATION ${HEDDLE_HIP_LIBRARY})
  endif()
endmacro()
