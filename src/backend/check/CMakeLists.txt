# heddle::check: the checker, on top of the ordinary runtime, and the options that make a program call it.
add_library(heddle-check STATIC
  accesses.cpp arena.cpp device.cpp hooks.cpp kernel_run.cpp meetings.cpp monitor.cpp ordering.cpp places.cpp
  report.cpp settings.cpp timeline.cpp)
add_library(heddle::check ALIAS heddle-check)

set(headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(heddle-check PUBLIC cxx_std_20)
target_include_directories(heddle-check PUBLIC ${headers} PRIVATE ../..)
target_link_libraries(heddle-check PRIVATE heddle)
target_compile_definitions(heddle-check PUBLIC HEDDLE_DETAIL_CHECKED
  PRIVATE HEDDLE_RUNTIME_FOLDER="${PROJECT_SOURCE_DIR}/src/")
set_target_properties(heddle-check PROPERTIES EXPORT_NAME check POSITION_INDEPENDENT_CODE ON)
heddle_unity_build(heddle-check)  # each access then goes through one inlined path
target_compile_options(heddle-check PRIVATE -fno-semantic-interposition)
heddle_warnings(heddle-check)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(heddle-check PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# The program is compiled for ThreadSanitizer and linked without it. Each access and each call must stay as written:
# not widened, copied, merged with its like in another branch, or turned into a jump.
set(common -fsanitize=thread $<$<NOT:$<CONFIG:Debug>>:-O1> -fno-optimize-sibling-calls -U_FORTIFY_SOURCE -fno-lto)
set(gnu ${common} $<$<NOT:$<CONFIG:Debug,RelWithDebInfo>>:-g1> -Wno-tsan
  -fno-thread-jumps -fno-tree-ch -fno-tree-loop-optimize -fno-ssa-phiopt -fno-tree-cselim
  -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset -include${headers}/heddle/backend/check/builtins.hpp)
set(clang ${common} $<$<NOT:$<CONFIG:Debug,RelWithDebInfo>>:-gline-tables-only> -fno-vectorize -fno-slp-vectorize
  "SHELL:-Xclang -fconvergent-functions"
  "SHELL:-mllvm -tsan-instrument-read-before-write" "SHELL:-mllvm -enable-tail-merge=false"
  "SHELL:-mllvm -simplifycfg-sink-common=false" "SHELL:-mllvm -simplifycfg-hoist-common=false")
target_compile_options(heddle-check INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:${gnu}>" "$<$<COMPILE_LANG_AND_ID:CXX,Clang,IntelLLVM>:${clang}>")
set_target_properties(heddle-check PROPERTIES HEDDLE_CLANG_OPTIONS "${clang}" HEDDLE_GNU_OPTIONS "${gnu}")  # for heddle-c++
