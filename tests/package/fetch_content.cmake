# heddle as a subproject and a shared library, from a git repository that holds the sources as they are now.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

set(git git --git-dir=${work}/heddle.git -c user.name=test -c user.email=test -c commit.gpgSign=false)
run(git init --quiet --bare --initial-branch=main heddle.git)
file(GLOB folders RELATIVE ${SOURCE} ${SOURCE}/*/CMakeLists.txt)
list(TRANSFORM folders REPLACE "/.*" "")
file(GLOB fronts RELATIVE ${SOURCE} ${SOURCE}/fronts)
set(sources CMakeLists.txt LICENSE cmake include ${folders} ${fronts})
run(${git} -C ${SOURCE} --work-tree=. add ${sources})
run(${git} --work-tree=${SOURCE} commit --quiet --no-verify --message=heddle)

# CMake has one namespace for functions, which the project shares.
file(GLOB_RECURSE scripts ${SOURCE}/cmake/*.cmake ${SOURCE}/fronts/*.cmake)
foreach(folder src plugin driver fronts)
  file(GLOB_RECURSE lists ${SOURCE}/${folder}/CMakeLists.txt)
  list(APPEND scripts ${lists})
endforeach()
foreach(script IN LISTS scripts)
  file(STRINGS ${script} definitions REGEX "^ *(function|macro)\\(")
  list(FILTER definitions EXCLUDE REGEX "\\(_?heddle_")
  if(definitions)
    message(FATAL_ERROR "${script} may replace one of the project's functions: ${definitions}")
  endif()
endforeach()

# The fronts need both plug-ins to be built again, which takes a minute.
try_outside_project(-C ../back_end.cmake -DHEDDLE_URL=file://${work}/heddle.git -DBUILD_SHARED_LIBS=ON -DBUILD_TESTING=ON
                    -DWITHOUT_FRONTS=${QUICK})
file(GLOB runtime ${work}/build/_deps/heddle-build/src/libheddle.so)
if(NOT runtime)
  message(FATAL_ERROR "BUILD_SHARED_LIBS made no libheddle.so")
endif()
check_one_cuda_runtime(${work}/build/app ${runtime})

expect_output("Total Tests: 0" ${CMAKE_CTEST_COMMAND} --test-dir ${work}/build --show-only)
run(${CMAKE_COMMAND} --install build --prefix installed)
file(GLOB unasked ${work}/installed ${work}/build/_deps/heddle-build/*/CMakeFiles ${work}/build/CPackConfig.cmake)
list(FILTER unasked EXCLUDE REGEX "/(src|plugin|driver|fronts)/CMakeFiles$|/CMakeFiles/CMakeFiles$")
if(unasked)
  message(FATAL_ERROR "a subproject must add only its library, plug-in and driver, but made ${unasked}")
endif()
file(REMOVE_RECURSE ${work})
