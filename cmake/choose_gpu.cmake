# Sets HEDDLE_BACKEND to the GPU back end that HEDDLE_GPU asks for, or to "none", and finds its toolchain.

if(NOT HEDDLE_GPU MATCHES "^(auto|none|cuda|hip|sycl)$")
  message(FATAL_ERROR "HEDDLE_GPU is \"${HEDDLE_GPU}\", but must be auto, none, cuda, hip or sycl")
endif()
set(HEDDLE_BACKEND none)
set(HEDDLE_GPU_LANGUAGE "")  # the CMake language of kernel sources, where it is not CXX

if(HEDDLE_GPU STREQUAL "hip" AND NOT HEDDLE_HIP_PLATFORM MATCHES "^(amd|nvidia)$")
  message(FATAL_ERROR "HEDDLE_HIP_PLATFORM is \"${HEDDLE_HIP_PLATFORM}\", but must be amd or nvidia")
endif()

if(HEDDLE_GPU MATCHES "^(auto|cuda)$" OR "${HEDDLE_GPU} ${HEDDLE_HIP_PLATFORM}" STREQUAL "hip nvidia")
  include(${CMAKE_CURRENT_LIST_DIR}/heddle_cuda.cmake)
  _heddle_find_nvcc(has_nvcc)
  if(has_nvcc)
    set(HEDDLE_BACKEND cuda)
  elseif(NOT HEDDLE_GPU STREQUAL "auto")
    message(FATAL_ERROR "HEDDLE_GPU=${HEDDLE_GPU} needs nvcc: put it on the PATH or set CMAKE_CUDA_COMPILER")
  endif()
endif()

if(HEDDLE_BACKEND STREQUAL "cuda")
  _heddle_find_nvcc_fault(fault)
  if(fault AND HEDDLE_GPU STREQUAL "auto")
    message(WARNING "${fault}, so this build has no CUDA back end")
    set(HEDDLE_BACKEND none)
  elseif(fault)
    message(FATAL_ERROR "${fault}")
  endif()
endif()

if(HEDDLE_BACKEND STREQUAL "cuda")
  _heddle_choose_cuda_architectures()
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  set(HEDDLE_GPU_LANGUAGE CUDA)
endif()

# Only an installation in ROCm's own layout is taken unasked.
if(HEDDLE_GPU STREQUAL "hip" OR (HEDDLE_GPU STREQUAL "auto" AND HEDDLE_BACKEND STREQUAL "none"
                                 AND (EXISTS /opt/rocm/lib/cmake/hip-lang OR EXISTS "$ENV{ROCM_PATH}/lib/cmake/hip-lang")))
  set(HEDDLE_BACKEND hip)
  include(${CMAKE_CURRENT_LIST_DIR}/heddle_hip.cmake)
  if(HEDDLE_GPU_LANGUAGE STREQUAL "CUDA")
    _heddle_find_hip_headers()
  else()
    _heddle_enable_hip()
    set(HEDDLE_GPU_LANGUAGE HIP)
  endif()
endif()

if(HEDDLE_GPU STREQUAL "sycl")
  include(${CMAKE_CURRENT_LIST_DIR}/sycl.cmake)
  set(HEDDLE_BACKEND sycl)
endif()

message(STATUS "heddle: GPU back end: ${HEDDLE_BACKEND}")
