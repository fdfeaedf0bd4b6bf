# What only the CPU back end does. The host compiler builds it whatever the GPU back end is, as its kernels throw.
if(HEDDLE_TBB)
  find_package(TBB REQUIRED)
else()
  find_package(OpenMP REQUIRED COMPONENTS CXX)
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
heddle_add_program(heddle-cpu-tests
  SOURCES ${sources}
  LIBRARIES heddle-test-support $<IF:$<BOOL:${HEDDLE_TBB}>,TBB::tbb,OpenMP::OpenMP_CXX> ${CMAKE_DL_LIBS})
heddle_unity_build(heddle-cpu-tests)
target_compile_definitions(heddle-cpu-tests PRIVATE $<$<BOOL:${HEDDLE_TBB}>:HEDDLE_TBB>)
target_compile_options(heddle-cpu-tests PRIVATE -fno-math-errno -fno-trapping-math -fstack-clash-protection)

gtest_discover_tests(heddle-cpu-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 60)
if(NOT HEDDLE_TBB)  # more threads than a small machine has
  add_test(NAME cpu_cores.seven COMMAND heddle-cpu-tests --gtest_filter=cpu_cores.*:cpu_host_threads.*:cpu_queue.*:cpu_root_group.*)
  set_tests_properties(cpu_cores.seven PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=7;OMP_WAIT_POLICY=passive" TIMEOUT 60)
  add_test(NAME cpu_cores.fifty COMMAND heddle-cpu-tests --gtest_filter=cpu_queue.several_run_the_largest*)
  set_tests_properties(cpu_cores.fifty PROPERTIES ENVIRONMENT "HEDDLE_CPU_THREADS=50;OMP_WAIT_POLICY=passive" TIMEOUT 60)
  add_test(NAME cpu_cores.more_than_openmp_binds COMMAND heddle-cpu-tests --gtest_filter=cpu_cores.*)
  set_tests_properties(cpu_cores.more_than_openmp_binds PROPERTIES TIMEOUT 60
                       ENVIRONMENT "HEDDLE_CPU_THREADS=5;OMP_NUM_THREADS=1;OMP_PROC_BIND=true;OMP_WAIT_POLICY=passive")
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT HEDDLE_UCONTEXT)
  set(switch ${PROJECT_SOURCE_DIR}/src/backend/cpu/fibers/context.cpp)
  get_source_file_property(options ${switch} TARGET_DIRECTORY heddle COMPILE_OPTIONS)
  add_test(NAME cpu_fibers.claim_no_shadow_stack COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_shadow_stack.sh
           ${CMAKE_CXX_COMPILER} -std=c++20 -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src ${options} ${switch})
endif()

# The part that depends on the processor and the fiber switch, for a cross build.
heddle_add_program(heddle-machine-tests
  SOURCES collectives.cpp faults.cpp machine.cpp ../conformance/barriers.cpp ../conformance/item_loops.cpp
  LIBRARIES heddle-test-support)
heddle_unity_build(heddle-machine-tests)
set_target_properties(heddle-machine-tests PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(heddle-machine-tests PRIVATE -O2 -fstack-clash-protection)
