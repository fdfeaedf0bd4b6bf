# Each way to use heddle from outside its checkout.

# Writes the values of these variables as a file for `cmake -C`.
function(write_settings file)
  set(settings)
  foreach(name IN LISTS ARGN)
    if(${name})
      string(APPEND settings "set(${name} [[${${name}}]] CACHE STRING \"\")\n")
    endif()
  endforeach()
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${file} "${settings}")
endfunction()

# The outside project gets this build's toolchain, and nothing else of it.
write_settings(toolchain.cmake CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CXX_FLAGS CMAKE_MAKE_PROGRAM
               CMAKE_CUDA_HOST_COMPILER)
# An installed package knows its GPU back end. The sources have to be told.
set(HEDDLE_GPU ${HEDDLE_BACKEND})
write_settings(back_end.cmake HEDDLE_GPU CMAKE_CUDA_COMPILER CMAKE_CUDA_ARCHITECTURES CMAKE_HIP_COMPILER
               CMAKE_HIP_ARCHITECTURES HEDDLE_HIP_PLATFORM HEDDLE_TBB HEDDLE_CLANG)

string(REPLACE " Multi-Config" "" generator ${CMAKE_GENERATOR})
foreach(way find_package fetch_content cpack)
  add_test(NAME package.${way}
           COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DGENERATOR=${generator}
                   -DCXX=${CMAKE_CXX_COMPILER} -DCXX_FLAGS=${CMAKE_CXX_FLAGS} -DLIBDIR=${CMAKE_INSTALL_LIBDIR}
                   -DPROGRAMS=${HEDDLE_EXAMPLES} -DCUDA_FRONT=$<TARGET_EXISTS:heddle-cuda> -DSYCL_FRONT=$<TARGET_EXISTS:heddle-sycl>
                   -DCONFIG=$<CONFIG> -P ${CMAKE_CURRENT_SOURCE_DIR}/${way}.cmake)
  set_tests_properties(package.${way} PROPERTIES TIMEOUT 900 COST 30 LABELS package)
endforeach()

find_package(Git QUIET)
find_package(PkgConfig QUIET)
if(NOT Git_FOUND)
  set_tests_properties(package.fetch_content PROPERTIES DISABLED ON)
endif()
if(NOT PkgConfig_FOUND)
  set_tests_properties(package.cpack PROPERTIES DISABLED ON)
endif()
