# cmake -DROOT=<checkout> -P architectures.cmake
# The default CUDA architectures, on machines whose nvidia-smi and nvcc are stand-ins.
cmake_minimum_required(VERSION 3.25)
include(${ROOT}/cmake/heddle_cuda.cmake)

set(tools ${CMAKE_CURRENT_BINARY_DIR}/stand_ins)
set(ENV{PATH} ${tools})
unset(ENV{CUDAARCHS})
set(CMAKE_CUDA_COMPILER ${tools}/nvcc)

function(write_tool name output)
  file(WRITE ${tools}/${name} "#!/bin/sh\nprintf '${output}'\n")
  file(CHMOD ${tools}/${name} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

function(expect gpus wanted)
  write_tool(nvidia-smi "${gpus}")
  unset(CMAKE_CUDA_ARCHITECTURES CACHE)
  _heddle_choose_cuda_architectures()
  if(NOT CMAKE_CUDA_ARCHITECTURES STREQUAL wanted)
    message(SEND_ERROR "for the GPUs '${gpus}' it chose ${CMAKE_CUDA_ARCHITECTURES}, not ${wanted}")
  endif()
endfunction()

# Each choice has PTX that later GPUs take.
write_tool(nvcc "sm_75\nsm_80\nsm_90\n")
expect("8.6\n" 86)
expect("9.0\n9.0\n8.0\n" "90a-real;90-virtual;80")
expect("" "80;75-real;90a-real")
