# Finds the clang that heddle-c++ runs and that the plug-in is built for.
#
#   HEDDLE_CLANG             a clang++ from 19 to 22: the project's own compiler if it is one, or else the first found
#   HEDDLE_CLANG_VERSION     its major and minor version; HEDDLE_CLANG_MAJOR is the first
#   HEDDLE_LLVM_INCLUDE_DIR  its LLVM's headers; false if plug-ins cannot be built

function(_heddle_clang_version result program)
  execute_process(COMMAND ${program} --version OUTPUT_VARIABLE text ERROR_QUIET)
  string(REGEX MATCH "clang version ((19|2[0-2])\\.[0-9]+)" text "${text}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

function(_heddle_is_supported_clang accepted program)
  _heddle_clang_version(version ${program})
  if(NOT version)
    set(${accepted} FALSE PARENT_SCOPE)
  endif()
endfunction()

foreach(own IN ITEMS "${CMAKE_CUDA_HOST_COMPILER}" "${CMAKE_CXX_COMPILER}")
  if(own AND NOT HEDDLE_CLANG)
    _heddle_clang_version(HEDDLE_CLANG_VERSION ${own})
    if(HEDDLE_CLANG_VERSION)
      set(HEDDLE_CLANG ${own} CACHE FILEPATH "The clang++ of heddle-c++ and of the plug-in" FORCE)
    endif()
  endif()
endforeach()
find_program(HEDDLE_CLANG NAMES clang++ clang++-19 clang++-20 clang++-21 clang++-22 VALIDATOR _heddle_is_supported_clang
             DOC "The clang++ of heddle-c++ and of the plug-in")

set(HEDDLE_LLVM_INCLUDE_DIR FALSE)
if(HEDDLE_CLANG)
  _heddle_clang_version(HEDDLE_CLANG_VERSION ${HEDDLE_CLANG})
  if(NOT HEDDLE_CLANG_VERSION)
    message(FATAL_ERROR "HEDDLE_CLANG is ${HEDDLE_CLANG}, which is not clang 19 to 22")
  endif()
  string(REGEX MATCH "^[0-9]+" HEDDLE_CLANG_MAJOR ${HEDDLE_CLANG_VERSION})
  execute_process(COMMAND ${HEDDLE_CLANG} -print-resource-dir OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(SET headers NORMALIZE ${resources}/../../../include)
  # clang could not load code that was built for another processor, or that needs a sanitizer's runtime.
  if(EXISTS ${headers}/llvm/Passes/PassBuilder.h AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    set(HEDDLE_LLVM_INCLUDE_DIR ${headers})
  endif()
endif()

# heddle_add_llvm_plugin(<name> <source>...) builds <name>-<major version>.so. It links nothing: the clang that loads
# it supplies LLVM.
function(heddle_add_llvm_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_include_directories(${name} SYSTEM PRIVATE ${HEDDLE_LLVM_INCLUDE_DIR})
  # Its time is spent inside LLVM, so optimising it further would only slow the build.
  target_compile_options(${name} PRIVATE -fno-rtti -fno-exceptions $<$<NOT:$<CONFIG:Debug>>:-Og>)
  set_target_properties(${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}-${HEDDLE_CLANG_MAJOR} LINK_LIBRARIES ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/heddle$<0:> CXX_VISIBILITY_PRESET hidden)
  heddle_unity_build(${name})
  heddle_warnings(${name})
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT HEDDLE_INSTALL)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()
