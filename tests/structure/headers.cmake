# cmake -DROOT=<checkout> -DBACKEND=<none, cuda, hip or sycl> -DCOMPILE=<command> -P headers.cmake
# Fails unless each header that needs that back end's compiler, or none, compiles on its own.
cmake_minimum_required(VERSION 3.25)

file(GLOB_RECURSE headers RELATIVE ${ROOT}/include ${ROOT}/include/*.hpp)
set(needs_cuda "/cuda[/.]|/vendor/(cub|library)|/gpu/launcher")
set(needs_hip "/hip[/.]")
set(needs_sycl "/sycl[/.]")
if(BACKEND STREQUAL "none")
  list(FILTER headers EXCLUDE REGEX "${needs_cuda}|${needs_hip}|${needs_sycl}")
else()
  list(FILTER headers INCLUDE REGEX "${needs_${BACKEND}}")
endif()
list(FILTER headers EXCLUDE REGEX "/algorithm/check/")  # the checked build includes it after its back end
list(FILTER headers EXCLUDE REGEX "/vendor/rocprim")  # it may not be installed
if(EXCEPT)
  list(FILTER headers EXCLUDE REGEX "${EXCEPT}")
endif()
if(NOT headers)
  message(FATAL_ERROR "${ROOT}/include has no such headers")
endif()

# A header that another includes before anything else is compiled on its own with that one.
foreach(header IN LISTS headers)
  file(STRINGS ${ROOT}/include/${header} start REGEX "^[^/]" LIMIT_COUNT 2)
  if(start MATCHES "^#pragma once;#include <(.*)>$")
    list(REMOVE_ITEM headers ${CMAKE_MATCH_1})
  endif()
endforeach()

string(RANDOM name)
set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
foreach(header IN LISTS headers)
  file(WRITE ${source} "#include <${header}>\n")
  execute_process(COMMAND ${COMPILE} -std=c++20 -I${ROOT}/include ${source} RESULT_VARIABLE failure)
  if(failure)
    message(SEND_ERROR " ${header} does not compile on its own")
  endif()
endforeach()
file(REMOVE ${source})
