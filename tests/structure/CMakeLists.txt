# The shape of the source tree. Each check is also shown a small tree that breaks its rules.

set(crooked ${CMAKE_CURRENT_BINARY_DIR}/crooked)
file(WRITE ${crooked}/include/heddle/core/upward.hpp "#pragma once\n#include <heddle/host/needy.hpp>\n")
file(WRITE ${crooked}/include/heddle/host/needy.hpp "#pragma once\nstd::size_t count();\n")
file(WRITE ${crooked}/include/heddle/kernel/macro.hpp "#ifdef __CUDA_ARCH__\n#endif\n")
file(WRITE ${crooked}/src/host/header.cpp "#include <hip/hip_runtime.h>\n")
file(WRITE ${crooked}/src/host/upward.cpp "#include \"backend/cpu/threads/worker.hpp\"\n")
file(WRITE ${crooked}/src/misc/stray.cpp "")
file(WRITE ${crooked}/fronts/any/CMakeLists.txt "function(add_front)\nendfunction()\n")
foreach(page CHANGELOG.md README.md packaging/conda/recipe.yaml packaging/spack/spack_repo/heddle/packages/heddle/package.py)
  file(WRITE ${crooked}/${page} "\n## 0.9.0 of heddle 0.9.0, version: 0.9.0, version(\"0.9.0\")\n")
endforeach()

function(add_structure_test name script root)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "BACKEND;EXCEPT" "COMPILE;FINDS")
  add_test(NAME structure.${name}
           COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DBACKEND=${arg_BACKEND} -DEXCEPT=${arg_EXCEPT} "-DCOMPILE=${arg_COMPILE}"
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake)
  if(arg_FINDS)
    list(JOIN arg_FINDS ".*CMake Error.*" pattern)
    set_tests_properties(structure.${name} PROPERTIES PASS_REGULAR_EXPRESSION "CMake Error.*${pattern}")
  endif()
endfunction()

add_structure_test(folders_depend_one_way layers ${PROJECT_SOURCE_DIR})
add_structure_test(a_crooked_folder_is_found layers ${crooked} FINDS
  "upward.hpp may not include host/needy.hpp" "macro.hpp may not name __CUDA_ARCH__"
  "header.cpp may not name #include <hip/" "upward.cpp may not include backend/" "stray.cpp is in no layer")

add_structure_test(cmake_functions_are_prefixed cmake_functions ${PROJECT_SOURCE_DIR})
add_structure_test(a_plain_cmake_function_is_found cmake_functions ${crooked} FINDS add_front)

add_structure_test(copies_of_the_version_agree version ${PROJECT_SOURCE_DIR})
add_structure_test(an_old_version_is_found version ${crooked} FINDS CHANGELOG.md README.md recipe.yaml package.py)

heddle_add_script_test(structure.public_names ${HEDDLE_TEST_CLANG} public_names.py ${HEDDLE_TEST_CLANG})

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_test(NAME structure.compile_cost COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile_cost.sh ${CMAKE_CXX_COMPILER})
endif()

set(compile ${CMAKE_CXX_COMPILER} -fsyntax-only)
add_structure_test(headers_stand_alone headers ${PROJECT_SOURCE_DIR} BACKEND none COMPILE ${compile})
add_structure_test(a_needy_header_is_found headers ${crooked} BACKEND none COMPILE ${compile}
                   FINDS "upward.hpp does not compile on its own")

# One pass of the GPU's compiler, which stops as early as it can.
if(HEDDLE_GPU_LANGUAGE STREQUAL "CUDA")
  set(compile ${CMAKE_CUDA_COMPILER} -x cu -ptx -o /dev/null --expt-relaxed-constexpr)
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND compile -ccbin ${CMAKE_CUDA_HOST_COMPILER})
  endif()
  if(HEDDLE_BACKEND STREQUAL "hip")
    list(APPEND compile -D__HIP_PLATFORM_NVIDIA__ -I${HEDDLE_HIP_INCLUDE_DIR} EXCEPT /amd)
  endif()
elseif(HEDDLE_BACKEND STREQUAL "hip")
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_HIP_FLAGS}")
  set(compile ${CMAKE_HIP_COMPILER} ${flags} -x hip --offload-arch=gfx90a --offload-device-only -fsyntax-only EXCEPT /nvidia)
elseif(HEDDLE_BACKEND STREQUAL "sycl")
  list(APPEND compile -fsycl -fsycl-device-only)
else()
  return()
endif()
add_structure_test(${HEDDLE_BACKEND}_headers_stand_alone headers ${PROJECT_SOURCE_DIR} BACKEND ${HEDDLE_BACKEND}
                   COMPILE ${compile})
