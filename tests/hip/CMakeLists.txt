# What can be checked of AMD code without an AMD GPU.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(both_widths ${CMAKE_HIP_ARCHITECTURES} gfx90a gfx1030)
list(REMOVE_DUPLICATES both_widths)

add_library(heddle-amd-kernels OBJECT)
set_target_properties(heddle-amd-kernels PROPERTIES HIP_ARCHITECTURES "${both_widths}")
heddle_kernel_sources(heddle-amd-kernels kernels.cpp)
target_link_libraries(heddle-amd-kernels PRIVATE heddle::heddle)
target_compile_definitions(heddle-amd-kernels PRIVATE HEDDLE_NO_CPU_DISPATCH)
target_compile_options(heddle-amd-kernels PRIVATE -O2)
heddle_warnings(heddle-amd-kernels)

add_test(NAME hip.machine_code
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/read_machine_code.py
                 $<TARGET_OBJECTS:heddle-amd-kernels> ${CMAKE_HIP_COMPILER} ${both_widths})

# The matrix instructions of four architectures.
separate_arguments(hip_flags NATIVE_COMMAND "${CMAKE_HIP_FLAGS}")
heddle_add_script_test(hip.matrix_code TRUE read_matrix_code.py ${CMAKE_HIP_COMPILER} ${hip_flags}
                       -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/matrix.hip)

heddle_add_script_test(hip.algorithms TRUE read_algorithms.py ${CMAKE_HIP_COMPILER} ${hip_flags}
                       -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/algorithms.hip)

# What only the newest compiler, or only its intermediate code, shows.
find_program(HEDDLE_NEWER_CLANG clang++-22)
heddle_add_script_test(hip.memory_model ${HEDDLE_NEWER_CLANG} read_memory_model.py ${HEDDLE_NEWER_CLANG} ${hip_flags}
                       -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/memory_model.hip)

# The GPU half of the conformance suite, for a machine that would only skip its HIP tests. The host half costs more.
function(add_amd_code name architectures)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL)
  set_target_properties(${name} PROPERTIES HIP_ARCHITECTURES "${architectures}")
  heddle_kernel_sources(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE heddle-test-support)
  target_compile_definitions(${name} PRIVATE HEDDLE_NO_CPU_DISPATCH)
  target_compile_options(${name} PRIVATE -O1 --offload-device-only -Wno-unused-command-line-argument)
  heddle_warnings(${name})
endfunction()

get_target_property(suite heddle-conformance SOURCES)
set(rest ${suite})
list(FILTER rest INCLUDE REGEX "/rest\\.batch\\.cpp$")
list(REMOVE_ITEM suite ${rest})
add_amd_code(heddle-amd-collectives "${both_widths}" ${suite})
if(rest)  # what depends least on the width, unless the suite is one file
  add_amd_code(heddle-amd-rest "${CMAKE_HIP_ARCHITECTURES}" ${rest})
endif()

# Configures heddle with one kind of file out of sight, and expects the error to name what is missing.
function(add_missing_toolchain_test kind name)
  add_test(NAME hip.missing_${kind}_is_named
           COMMAND ${CMAKE_COMMAND} --fresh -S ${PROJECT_SOURCE_DIR} -B no_${kind} -G ${CMAKE_GENERATOR} -DHEDDLE_GPU=hip
                   -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                   -DCMAKE_FIND_ROOT_PATH=${CMAKE_CURRENT_SOURCE_DIR} -DCMAKE_FIND_ROOT_PATH_MODE_$<UPPER_CASE:${kind}>=ONLY)
  set_tests_properties(hip.missing_${kind}_is_named PROPERTIES
    PASS_REGULAR_EXPRESSION "HEDDLE_GPU=hip needs ${name}" ENVIRONMENT_MODIFICATION HIPCXX=unset:)
endfunction()
add_missing_toolchain_test(include hip/hip_runtime.h)
add_missing_toolchain_test(library libamdhip64)
add_missing_toolchain_test(program clang)

# A ROCm whose header says that it was read.
set(named ${CMAKE_CURRENT_BINARY_DIR}/named_rocm)
file(WRITE ${named}/include/hip/hip_runtime.h "#error from_the_named_rocm\n")
file(WRITE ${named}/include/hip/hip_version.h "#define HIP_VERSION_MAJOR 6\n")
add_test(NAME hip.a_named_rocm_comes_before_the_systems
         COMMAND ${CMAKE_COMMAND} --fresh -S ${PROJECT_SOURCE_DIR} -B with_named_rocm -G ${CMAKE_GENERATOR} -DHEDDLE_GPU=hip
                 -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DROCM_PATH=${named})
set_tests_properties(hip.a_named_rocm_comes_before_the_systems PROPERTIES PASS_REGULAR_EXPRESSION from_the_named_rocm)
