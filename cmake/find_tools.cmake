# Finds what heddle-c++ and the plug-ins need, and says what is left out for the lack of it.
#
#   HEDDLE_CLANG             a clang++ from 19 to 22: the project's own compiler if it is one, or else the first found,
#                            with LLVM's headers if any has them. The user may name one, or set it to OFF.
#   HEDDLE_CLANG_MAJOR       its major version
#   HEDDLE_LLVM_INCLUDE_DIR  its LLVM's headers; false if plug-ins cannot be built
#   HEDDLE_PYTHON            Python 3.10 or later

# Each of these two sets `result` to something false for a program that is not such a clang.
function(_heddle_clang_major result program)
  execute_process(COMMAND ${program} --version OUTPUT_VARIABLE text ERROR_QUIET)
  string(REGEX MATCH "clang version (19|2[0-2])\\." text "${text}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

function(_heddle_llvm_headers result program)
  set(${result} FALSE PARENT_SCOPE)
  _heddle_clang_major(major ${program})
  execute_process(COMMAND ${program} -print-resource-dir OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE
                  ERROR_QUIET)
  cmake_path(SET headers NORMALIZE "${resources}/../../../include")
  if(major AND EXISTS ${headers}/llvm/Passes/PassBuilder.h)
    set(${result} ${headers} PARENT_SCOPE)
  endif()
endfunction()

# For find_program, which takes no other answer than a Boolean. `question` names one of the two above.
function(_heddle_validate_clang result program)
  cmake_language(CALL ${question} answer ${program})
  if(NOT answer)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

function(_heddle_validate_python result program)
  execute_process(COMMAND ${program} -c "import sys; print(sys.version_info >= (3, 10), end='')" OUTPUT_VARIABLE answer
                  ERROR_QUIET)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

block()
  set(purpose "The clang++ of heddle-c++ and of the plug-in, or OFF")
  foreach(own IN ITEMS "${CMAKE_CUDA_HOST_COMPILER}" "${CMAKE_CXX_COMPILER}")
    if(own AND NOT DEFINED HEDDLE_CLANG)
      _heddle_clang_major(major ${own})
      if(major)
        set(HEDDLE_CLANG ${own} CACHE FILEPATH ${purpose})
      endif()
    endif()
  endforeach()
  foreach(question _heddle_llvm_headers _heddle_clang_major)
    find_program(HEDDLE_CLANG NAMES clang++ clang++-19 clang++-20 clang++-21 clang++-22 VALIDATOR _heddle_validate_clang
                 DOC ${purpose})
  endforeach()
endblock()
find_program(HEDDLE_PYTHON NAMES python3 python3.13 python3.12 python3.11 python3.10 VALIDATOR _heddle_validate_python)

set(HEDDLE_LLVM_INCLUDE_DIR FALSE)
if(NOT HEDDLE_CLANG)
  message(STATUS "heddle: heddle-c++, the plug-in and the CUDA front are left out: they need clang 19 to 22")
  return()
endif()
_heddle_clang_major(HEDDLE_CLANG_MAJOR ${HEDDLE_CLANG})
if(NOT HEDDLE_CLANG_MAJOR)
  message(FATAL_ERROR "HEDDLE_CLANG is ${HEDDLE_CLANG}, which is not clang 19 to 22")
endif()
if(NOT HEDDLE_PYTHON)
  message(STATUS "heddle: heddle-c++ and the CUDA front are left out: they need Python 3.10")
endif()

# clang could not load code that was built for another processor, or that needs a sanitizer's runtime.
if(NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  _heddle_llvm_headers(HEDDLE_LLVM_INCLUDE_DIR ${HEDDLE_CLANG})
  if(NOT HEDDLE_LLVM_INCLUDE_DIR)
    message(STATUS "heddle: the plug-in and the CUDA front are left out: they need the headers of LLVM ${HEDDLE_CLANG_MAJOR}")
  endif()
endif()
