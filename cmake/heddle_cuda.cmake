# Checks nvcc and picks what it compiles for, before the CUDA language is enabled.

function(_heddle_ask_nvcc answer option)
  set(nvcc ${CMAKE_CUDA_COMPILER})
  if(NOT nvcc)
    separate_arguments(nvcc NATIVE_COMMAND "$ENV{CUDACXX}")
  endif()
  execute_process(COMMAND ${nvcc} ${option} OUTPUT_VARIABLE text ERROR_QUIET)
  set(${answer} "${text}" PARENT_SCOPE)
endfunction()

# Sets `fault` to the reason why heddle cannot use this nvcc, or to nothing.
function(_heddle_find_nvcc_fault fault)
  set(${fault} "" PARENT_SCOPE)
  _heddle_ask_nvcc(text --version)
  if(text MATCHES "release ([0-9]+\\.[0-9]+)" AND CMAKE_MATCH_1 VERSION_LESS 12.0)
    set(${fault} "heddle needs nvcc 12.0 or later, not ${CMAKE_MATCH_1}" PARENT_SCOPE)
  endif()
endfunction()

# This machine's GPUs, unless the user names others. With none at hand, machine code for each generation that nvcc
# knows, as a driver cannot compile the PTX of a toolkit that is newer than itself; and Ampere's PTX for GPUs to come.
function(_heddle_choose_cuda_architectures)
  if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
    return()
  endif()
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE chosen ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" chosen "${chosen}")
  string(REPLACE "." "" chosen "${chosen}")
  list(REMOVE_DUPLICATES chosen)
  if(NOT chosen)
    _heddle_ask_nvcc(known --list-gpu-code)
    set(chosen 80)
    foreach(architecture 70 75 90 100 120)
      if(known MATCHES "sm_${architecture}\n")
        list(APPEND chosen ${architecture}-real)
      endif()
    endforeach()
  endif()
  list(TRANSFORM chosen REPLACE "^90" "90a")  # the same GPUs, with the instructions that joint_matrix_mad needs there
  set(CMAKE_CUDA_ARCHITECTURES "${chosen}" CACHE STRING "CUDA architectures")
endfunction()
