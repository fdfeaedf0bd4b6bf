find_package(Threads REQUIRED)

add_library(heddle
  algorithm/matmul.cpp
  algorithm/operands.cpp
  algorithm/scratch.cpp
  container/append_stages.cpp
  host/backend.cpp
  host/borrowed.cpp
  host/buffer.cpp
  host/callback.cpp
  host/fault_log.cpp
  host/overflow_log.cpp
  host/graph.cpp
  host/open_queues.cpp
  host/pool.cpp
  host/profile.cpp
  host/queue.cpp
  host/retired_blocks.cpp
  host/room_for.cpp
  host/staging.cpp
  host/table.cpp
  host/trace_file.cpp
  host/transfer.cpp
  backend/cpu/queue/background.cpp
  backend/cpu/fibers/context.cpp
  backend/cpu/threads/cooperative.cpp
  backend/cpu/threads/cores.cpp
  backend/cpu/queue/device.cpp
  backend/cpu/fibers/cuda_rules.cpp
  backend/cpu/fibers/divergence.cpp
  backend/cpu/widened/regions.cpp
  backend/cpu/divergence.cpp
  backend/cpu/isa.cpp backend/cpu/lookahead.cpp
  backend/cpu/threads/launch_cost.cpp
  backend/cpu/threads/parallel_task.cpp
  backend/cpu/threads/sequence.cpp
  backend/cpu/sanitizers.cpp
  backend/cpu/fibers/scheduler.cpp
  backend/cpu/fibers/stack.cpp
  backend/cpu/queue/task_list.cpp
  backend/cpu/threads/thread_count.cpp
  backend/cpu/queue/transfers.cpp
  backend/cpu/threads/worker.cpp
  backend/gpu/launch.cpp
  interop/dlpack.cpp
  launch/checks.cpp
  launch/devices.cpp
  launch/named.cpp)
add_library(heddle::heddle ALIAS heddle)

target_compile_features(heddle PUBLIC cxx_std_20)
target_include_directories(heddle
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE .)
target_link_libraries(heddle PRIVATE Threads::Threads)
target_compile_options(heddle PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
set_target_properties(heddle PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  HEDDLE_BACKEND ${HEDDLE_BACKEND}
  HEDDLE_GPU_LANGUAGE "${HEDDLE_GPU_LANGUAGE}"
  EXPORT_PROPERTIES "HEDDLE_BACKEND;HEDDLE_GPU_LANGUAGE;HEDDLE_CUDA_ARCHITECTURES")
heddle_unity_build(heddle)
heddle_warnings(heddle)

if(HEDDLE_TBB)
  find_package(TBB REQUIRED)
  target_sources(heddle PRIVATE backend/cpu/threads/tbb.cpp)
  target_link_libraries(heddle PRIVATE TBB::tbb)
else()
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  target_sources(heddle PRIVATE backend/cpu/threads/openmp.cpp)
  target_link_libraries(heddle PRIVATE OpenMP::OpenMP_CXX)
endif()

if(NOT HEDDLE_BACKEND STREQUAL "none")
  target_compile_definitions(heddle PRIVATE HEDDLE_WITH_GPU)
endif()
if(HEDDLE_BACKEND STREQUAL "sycl")
  heddle_add_sycl_runtime(heddle)
endif()

if(HEDDLE_UCONTEXT)
  target_compile_definitions(heddle PRIVATE HEDDLE_USE_UCONTEXT)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # The fiber switch keeps no shadow stack, so its object must not claim to. Link-time optimisation would merge
  # it with objects that do.
  set_source_files_properties(backend/cpu/fibers/context.cpp PROPERTIES COMPILE_OPTIONS "-fcf-protection=none;-fno-lto")
endif()

# These tell the sanitizers what happens, in place of being watched by them.
set_property(SOURCE backend/cpu/fibers/context.cpp backend/cpu/sanitizers.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
set_property(SOURCE backend/cpu/threads/tbb.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)

if(HEDDLE_BACKEND STREQUAL "cuda")
  target_sources(heddle PRIVATE backend/cuda/runtime.cu)
elseif(HEDDLE_BACKEND STREQUAL "hip")
  target_sources(heddle PRIVATE backend/hip/runtime.cpp)
  set_source_files_properties(backend/hip/runtime.cpp PROPERTIES LANGUAGE ${HEDDLE_GPU_LANGUAGE})
  target_compile_definitions(heddle PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:__HIP_PLATFORM_NVIDIA__>)
  target_include_directories(heddle SYSTEM PRIVATE ${HEDDLE_HIP_INCLUDE_DIR})
endif()

if(HEDDLE_GPU_LANGUAGE STREQUAL "HIP")
  target_compile_options(heddle PRIVATE $<$<COMPILE_LANGUAGE:HIP>:-std=c++20>)
  target_link_libraries(heddle PUBLIC heddle::hip_runtime)
elseif(HEDDLE_GPU_LANGUAGE STREQUAL "CUDA")
  target_compile_options(heddle PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr>")
  if(BUILD_SHARED_LIBS)
    target_link_libraries(heddle PUBLIC CUDA::cudart)  # _heddle_share_cuda_runtime says why
  else()
    target_link_libraries(heddle PUBLIC CUDA::cudart_static)
  endif()
  find_path(HEDDLE_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(HEDDLE_NVTX_INCLUDE_DIR)
    target_sources(heddle PRIVATE backend/cuda/nvtx.cpp)
    target_include_directories(heddle SYSTEM PRIVATE ${HEDDLE_NVTX_INCLUDE_DIR})
    target_compile_definitions(heddle PRIVATE HEDDLE_WITH_NVTX)
    target_link_libraries(heddle PRIVATE ${CMAKE_DL_LIBS})
  endif()
  set_target_properties(heddle PROPERTIES HEDDLE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
endif()

# The checker takes ThreadSanitizer's place, so it cannot join a program that has a sanitizer's runtime.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*(address|thread)")
  add_subdirectory(backend/check)
endif()
