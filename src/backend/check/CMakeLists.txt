# heddle::check: the checker, on top of the ordinary runtime, and the options that make a program call it.
add_library(heddle-check STATIC
  accesses.cpp arena.cpp atomic_hooks.cpp atomics.cpp collectives.cpp device.cpp history.cpp hooks.cpp host_accesses.cpp
  host_copies.cpp host_order.cpp kernel_run.cpp monitor.cpp ordering.cpp places.cpp races.cpp report.cpp root_group.cpp
  sarif.cpp settings.cpp static_guards.cpp suppressions.cpp thread_hooks.cpp timeline.cpp transfers.cpp unwritten.cpp
  variables.cpp vocabulary.cpp)
add_library(heddle::check ALIAS heddle-check)
set_source_files_properties(static_guards.cpp symbols_addr2line.cpp symbols_backtrace.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_options(heddle-check INTERFACE -Wl,--wrap=__cxa_guard_acquire -Wl,--wrap=__cxa_guard_release)

# Reports get their lines from libbacktrace, which comes with g++ on Debian and Ubuntu, or else from addr2line. The library
# becomes part of heddle's, so that a program may be linked by a compiler that lacks it.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libbacktrace.a OUTPUT_VARIABLE libbacktrace
                OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET libbacktrace PARENT_PATH folder)
find_path(HEDDLE_BACKTRACE_INCLUDE_DIR backtrace.h HINTS ${folder}/include)
if(HEDDLE_BACKTRACE_INCLUDE_DIR AND IS_ABSOLUTE "${libbacktrace}" AND CMAKE_LINKER)
  # Last, as the folder may hold g++'s own versions of clang's headers.
  set_property(SOURCE symbols_backtrace.cpp PROPERTY COMPILE_OPTIONS -idirafter${HEDDLE_BACKTRACE_INCLUDE_DIR})
  add_custom_command(OUTPUT libbacktrace.o DEPENDS ${libbacktrace} VERBATIM
    COMMAND ${CMAKE_LINKER} -r -u backtrace_create_state -u backtrace_pcinfo ${libbacktrace} -o libbacktrace.o)
  target_sources(heddle-check PRIVATE symbols_backtrace.cpp ${CMAKE_CURRENT_BINARY_DIR}/libbacktrace.o)
else()
  target_sources(heddle-check PRIVATE symbols_addr2line.cpp)
endif()

set(headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(heddle-check PUBLIC cxx_std_20)
target_include_directories(heddle-check PUBLIC ${headers} PRIVATE ../..)
target_link_libraries(heddle-check PRIVATE heddle ${CMAKE_DL_LIBS})
target_compile_definitions(heddle-check PUBLIC HEDDLE_DETAIL_CHECKED
  PRIVATE HEDDLE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}/")
set_target_properties(heddle-check PROPERTIES EXPORT_NAME check POSITION_INDEPENDENT_CODE ON)
heddle_unity_build(heddle-check)  # each access then goes through one inlined path
target_compile_options(heddle-check PRIVATE -fno-semantic-interposition
  $<$<CXX_COMPILER_ID:GNU>:--param=large-unit-insns=1000000>)  # or it stops inlining in so large a file
heddle_warnings(heddle-check)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(heddle-check PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# The program is compiled for ThreadSanitizer and linked without it. Each access and each call must stay as written:
# not widened, copied, merged with its like in another branch, or turned into a jump.
set(common -fsanitize=thread $<$<NOT:$<CONFIG:Debug>>:-O1> -fno-optimize-sibling-calls -U_FORTIFY_SOURCE -fno-lto)
set(gnu ${common} $<$<NOT:$<CONFIG:Debug,RelWithDebInfo>>:-g1> -Wno-tsan -fsanitize=bounds --param=tsan-distinguish-volatile=1
  -fno-thread-jumps -fno-tree-ch -fno-tree-loop-optimize -fno-ssa-phiopt -fno-tree-cselim
  -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset -include${headers}/heddle/backend/check/builtins.hpp)
set(clang ${common} $<$<NOT:$<CONFIG:Debug,RelWithDebInfo>>:-gline-tables-only> -fno-vectorize -fno-slp-vectorize
  -Wno-pass-failed  # a loop's pragmas ask for what these options rule out
  -fsanitize=array-bounds -fdebug-info-for-profiling "SHELL:-mllvm -tsan-distinguish-volatile"
  "SHELL:-Xclang -fconvergent-functions"
  "SHELL:-mllvm -tsan-instrument-read-before-write" "SHELL:-mllvm -enable-tail-merge=false"
  "SHELL:-mllvm -simplifycfg-sink-common=false" "SHELL:-mllvm -simplifycfg-hoist-common=false")
target_compile_options(heddle-check INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:${gnu}>" "$<$<COMPILE_LANG_AND_ID:CXX,Clang,IntelLLVM>:${clang}>")
set_target_properties(heddle-check PROPERTIES HEDDLE_CLANG_OPTIONS "${clang}" HEDDLE_GNU_OPTIONS "${gnu}")  # for heddle-c++
