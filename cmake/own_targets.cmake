# Helpers for heddle's own targets. None of this reaches a user's.

add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,IntelLLVM>:-fp-model=precise>)  # its default is fast math

function(heddle_warnings target)
  set(warnings -Wall -Wextra $<$<BOOL:${HEDDLE_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM")  # it warns of what libstdc++ 12's own stable_sort uses
    list(APPEND warnings -Wno-deprecated-declarations)
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX,HIP>:${warnings};-Wpedantic>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra;$<$<BOOL:${HEDDLE_WERROR}>:-Werror=all-warnings>>")
  # clang 19 blames the caller for what libstdc++ 12's std::stable_sort uses inside. g++ still reports our own uses.
  target_compile_options(${target} PRIVATE
    $<$<OR:$<COMPILE_LANGUAGE:HIP>,$<COMPILE_LANG_AND_ID:CXX,Clang>>:-Wno-deprecated-declarations>)
endfunction()

# Compiles the target's plain C++ sources as one file, so that the headers and templates that they share are compiled
# once. Their private names must differ.
function(heddle_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  # g++ takes the unnamed namespace of an included source for a header's.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

# heddle_batch(<list> <name> <source>...) does the same for kernel sources, which CMake leaves out of a unity build. It
# appends to <list> a generated source that includes them.
function(heddle_batch list name)
  set(text "// NOLINTBEGIN(bugprone-suspicious-include)\n")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    string(APPEND text "#include \"${source}\"\n")
  endforeach()
  set(batch ${CMAKE_CURRENT_BINARY_DIR}/${name}.batch.cpp)
  file(CONFIGURE OUTPUT ${batch} CONTENT "@text@// NOLINTEND(bugprone-suspicious-include)\n" @ONLY)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set_property(SOURCE ${batch} PROPERTY COMPILE_OPTIONS
                 $<$<COMPILE_LANGUAGE:CXX,CUDA>:$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>-Wno-subobject-linkage>)
  endif()
  set(${list} ${${list}} ${batch} PARENT_SCOPE)
endfunction()

# heddle_add_program(<name> [KERNELS <source>...] [SOURCES <source>...] [LIBRARIES <target>...])
function(heddle_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "KERNELS;SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE heddle::heddle ${arg_LIBRARIES})
  if(arg_KERNELS)
    heddle_kernel_sources(${name} ${arg_KERNELS})
  endif()
  heddle_warnings(${name})
endfunction()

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
