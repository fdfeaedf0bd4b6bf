# The host runtime on every device: memory, sharing, events, profiles and the end of a process.
set(sources pool.cpp queues.cpp sharing.cpp)
if(HEDDLE_BACKEND STREQUAL "cuda")
  list(APPEND sources cuda_streams.cpp)
endif()
heddle_batch(batch runtime ${sources})
heddle_add_test(heddle-runtime-tests KERNELS ${batch})
heddle_add_program(heddle-process KERNELS process.cpp)
foreach(target heddle-runtime-tests heddle-process)
  target_compile_definitions(${target} PRIVATE HEDDLE_NO_CPU_DISPATCH)
endforeach()

if(HEDDLE_BACKEND STREQUAL "cuda")
  add_test(NAME min_occupancy.reaches_the_compiler
           COMMAND ${CMAKE_CUDA_COMPILER} -x cu -std=c++20 --expt-relaxed-constexpr -ptx -o /dev/stdout
                   -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/occupancy.cpp)
  set_tests_properties(min_occupancy.reaches_the_compiler PROPERTIES
                       PASS_REGULAR_EXPRESSION "maxntid 128[^\n]*\n.minnctapersm 6")
endif()

# expect(<name> <case> <pattern> [<variable>=<value>]) adds a test for each of `backends`.
function(expect name case pattern)
  foreach(backend IN LISTS backends)
    add_test(NAME process.${name}/${backend}
             COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:heddle-process> -DBACKEND=${backend} -DCASE=${case}
                     "-DPATTERN=${pattern}" -P ${CMAKE_CURRENT_SOURCE_DIR}/expect.cmake)
    set_tests_properties(process.${name}/${backend} PROPERTIES
                         ENVIRONMENT "${ARGN}" SKIP_REGULAR_EXPRESSION "^skipped" TIMEOUT 120)
  endforeach()
endfunction()

set(backends cpu ${HEDDLE_BACKEND})
list(REMOVE_ITEM backends none)
expect(static_objects_at_exit static_objects "^the last task ran\n$")
expect(a_fault_unseen_at_exit unseen_fault "^heddle: no wait.. saw this error: [^\n]*lost fault\n$")
expect(profile profile "calls.* 3 +[0-9.]+  [^\n]*set_to\n.*trace-[0-9]+.json" HEDDLE_PROFILE=trace-%p.json)
expect(no_profile profile "^the kernel gave 5\n$" HEDDLE_PROFILE=)
expect(unwritable_profile profile "^threw: HEDDLE_PROFILE: cannot write .no/such" HEDDLE_PROFILE=no/such/folder.json)

if(HEDDLE_NVTX_INCLUDE_DIR)
  add_library(heddle-nvtx-listener MODULE nvtx_listener.cpp)
  target_include_directories(heddle-nvtx-listener SYSTEM PRIVATE ${HEDDLE_NVTX_INCLUDE_DIR})
  heddle_warnings(heddle-nvtx-listener)
  expect(nvtx profile "^domain heddle\n.*<fill.*set_to.*<copy>" NVTX_INJECTION64_PATH=$<TARGET_FILE:heddle-nvtx-listener>)
endif()

list(REMOVE_ITEM backends cpu sycl)  # on the host's cores a wild pointer is the process's own fault
expect(a_gpu_fault_is_thrown_once gpu_fault "^threw: [^\n]*a kernel faulted[^\n]*\n$")
expect(a_gpu_fault_unseen unseen_gpu_fault "^heddle: no wait.. saw this error: [^\n]*a kernel faulted[^\n]*\n$")

set(backends cpu)
expect(threads_from_the_environment threads "^3 threads\nthrew: set_cpu_threads: [^\n]* has 3" HEDDLE_CPU_THREADS=3)
expect(threads_from_code set_threads "^5 threads\n" HEDDLE_CPU_THREADS=3)
expect(threads_that_are_no_number threads "^threw: HEDDLE_CPU_THREADS=2x is not" HEDDLE_CPU_THREADS=2x)
expect(a_cache_setting_that_is_no_digit threads "^threw: HEDDLE_MEMORY_CACHE=off is neither" HEDDLE_MEMORY_CACHE=off)
expect(profile_with_a_forked_child forked_profile "set_to\n.*trace-[0-9]+.json" HEDDLE_PROFILE=trace-%p.json)
expect(a_launch_in_a_forked_child forked_launch "^threw: this process was forked")
expect(an_exit_from_a_kernel device_function "^heddle: kernel [^\n]*counts_with_cuda called exit.1.[^\n]*__device__[^\n]*\n$"
       EXPECTED_STATUS=1)
