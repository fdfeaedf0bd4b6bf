# heddle-c++, and the settings that tell it what this build knows. Building the target heddle-driver makes it usable.
# Its programs could not link a heddle that needs another compiler's runtime.
if(NOT HEDDLE_CLANG OR NOT HEDDLE_PYTHON OR NOT TARGET heddle-check OR CMAKE_CROSSCOMPILING
   OR CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM" OR CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  return()
endif()

add_custom_target(heddle-driver)
add_dependencies(heddle-driver heddle heddle-check)

# heddle_driver_setting(<name> <value>...)
# heddle_driver_setting(<name> BUILD <path> INSTALL <path under the prefix>)
#
# Gives the driver a list of values, or the place of one of heddle's files.
function(heddle_driver_setting name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BUILD;INSTALL" "")
  if(arg_BUILD)
    cmake_path(ABSOLUTE_PATH arg_INSTALL BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    file(RELATIVE_PATH arg_INSTALL ${CMAKE_INSTALL_FULL_LIBDIR}/heddle ${arg_INSTALL})
  else()
    set(arg_BUILD "${ARGN}")
    set(arg_INSTALL "${ARGN}")
    set_property(TARGET heddle-driver PROPERTY SETTING_${name} ${ARGN})
  endif()
  foreach(tree BUILD INSTALL)
    set_property(TARGET heddle-driver APPEND_STRING PROPERTY ${tree}_SETTINGS "${name}=${arg_${tree}}\n")
  endforeach()
endfunction()

# heddle_driver_file(<name> <target> <folder under the prefix>) names a target's file, and has it built with the driver.
function(heddle_driver_file name target folder)
  heddle_driver_setting(${name} BUILD $<TARGET_FILE:${target}> INSTALL ${folder}/$<TARGET_FILE_NAME:${target}>)
  add_dependencies(heddle-driver ${target})
endfunction()

heddle_driver_setting(version ${PROJECT_VERSION})
heddle_driver_setting(clang ${HEDDLE_CLANG})
heddle_driver_setting(clang_major ${HEDDLE_CLANG_MAJOR})
heddle_driver_setting(include BUILD ${PROJECT_SOURCE_DIR}/include INSTALL ${CMAKE_INSTALL_INCLUDEDIR})
_heddle_kernel_options(options)
heddle_driver_setting(kernel_options ${options})
heddle_driver_file(library heddle ${CMAKE_INSTALL_LIBDIR})
if(TARGET heddle-pass)
  heddle_driver_file(pass heddle-pass ${CMAKE_INSTALL_LIBDIR}/heddle)
endif()

# A front appends the names of its settings to these two properties, if every program is to have its headers or runtime.
heddle_driver_setting(front_includes $<TARGET_PROPERTY:heddle-driver,FRONT_INCLUDES>)
heddle_driver_setting(front_libraries $<TARGET_PROPERTY:heddle-driver,FRONT_LIBRARIES>)

# The checked build's options, as an optimised configuration has them.
heddle_driver_file(check_library heddle-check ${CMAKE_INSTALL_LIBDIR})
foreach(compiler CLANG GNU)
  get_target_property(options heddle-check HEDDLE_${compiler}_OPTIONS)
  list(TRANSFORM options REPLACE "^\\$<\\$<NOT:\\$<CONFIG:[^>]*>>:(.*)>$" "\\1")
  list(TRANSFORM options REPLACE "^SHELL:([^ ]*) " "\\1;")
  set(${compiler}_options ${options})
endforeach()
list(REMOVE_ITEM GNU_options ${CLANG_options})
list(FILTER GNU_options EXCLUDE REGEX "\\$<")
heddle_driver_setting(check_options -DHEDDLE_DETAIL_CHECKED ${CLANG_options})
heddle_driver_setting(gnu_check_options ${GNU_options})
heddle_driver_setting(check_link_options $<TARGET_PROPERTY:heddle-check,INTERFACE_LINK_OPTIONS>)

# What libheddle itself needs, and the folders in which this build was told to look for it.
separate_arguments(dependencies NATIVE_COMMAND "${CMAKE_EXE_LINKER_FLAGS}")
list(FILTER dependencies INCLUDE REGEX "^-L.|^-Wl,-rpath[,=]")
list(APPEND dependencies -lpthread -ldl)  # -pthread would also change how a file compiles
if(HEDDLE_TBB)
  list(APPEND dependencies -ltbb)
elseif(NOT BUILD_SHARED_LIBS)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  set(openmp ${OpenMP_CXX_LIBRARIES})
  list(TRANSFORM openmp REPLACE ".*/lib(gomp|pthread)\\.[^/]*$" "-l\\1")  # clang finds these on any machine
  heddle_driver_setting(openmp ${openmp})
endif()
if(HEDDLE_LLVM_INCLUDE_DIR AND EXISTS ${HEDDLE_LLVM_INCLUDE_DIR}/../lib/libomp.so)
  cmake_path(SET llvm_openmp NORMALIZE ${HEDDLE_LLVM_INCLUDE_DIR}/../lib/libomp.so)
  heddle_driver_setting(llvm_openmp ${llvm_openmp})
endif()
heddle_driver_setting(dependencies ${dependencies})
if(HEDDLE_GPU_LANGUAGE STREQUAL "CUDA" AND NOT BUILD_SHARED_LIBS)
  heddle_driver_setting(gpu_runtime ${CUDA_cudart_static_LIBRARY} -lrt)
elseif(HEDDLE_GPU_LANGUAGE STREQUAL "HIP" AND NOT BUILD_SHARED_LIBS)
  heddle_driver_setting(gpu_runtime ${HEDDLE_HIP_LIBRARY})
endif()

if(NOT HEDDLE_BACKEND STREQUAL "none")
  add_library(heddle-cpu-only STATIC EXCLUDE_FROM_ALL cpu_only.cpp)
  target_include_directories(heddle-cpu-only PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(heddle-cpu-only PRIVATE heddle)
  set_target_properties(heddle-cpu-only PROPERTIES POSITION_INDEPENDENT_CODE ON)
  heddle_warnings(heddle-cpu-only)
  heddle_driver_file(cpu_only_library heddle-cpu-only ${CMAKE_INSTALL_LIBDIR}/heddle)
endif()

function(_heddle_write_driver_settings)
  set(configurations ${CMAKE_CONFIGURATION_TYPES} $<CONFIG>)
  list(GET configurations 0 first)
  get_property(built TARGET heddle-driver PROPERTY BUILD_SETTINGS)
  get_property(installed TARGET heddle-driver PROPERTY INSTALL_SETTINGS)
  file(GENERATE OUTPUT driver/driver.conf CONTENT "${built}" CONDITION $<STREQUAL:$<CONFIG>,${first}>)
  file(GENERATE OUTPUT driver/installed/driver.conf CONTENT "${installed}" CONDITION $<STREQUAL:$<CONFIG>,${first}>)
endfunction()
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL _heddle_write_driver_settings)  # after the fronts

function(_heddle_write_driver_script script to_package to_settings)
  string(REGEX MATCH "\\.[0-9]+$" python_minor ${HEDDLE_PYTHON})  # empty where plain python3 is new enough
  configure_file(heddle-c++.in ${script} @ONLY)
endfunction()

set(built ${CMAKE_CURRENT_BINARY_DIR})
_heddle_write_driver_script(${PROJECT_BINARY_DIR}/bin/heddle-c++ ${CMAKE_CURRENT_SOURCE_DIR} ../driver/driver.conf)
add_executable(heddle::driver IMPORTED GLOBAL)
set_target_properties(heddle::driver PROPERTIES IMPORTED_LOCATION ${PROJECT_BINARY_DIR}/bin/heddle-c++)

if(PROJECT_IS_TOP_LEVEL)
  set_target_properties(heddle-driver PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
if(HEDDLE_INSTALL AND PROJECT_IS_TOP_LEVEL)
  set(home ${CMAKE_INSTALL_LIBDIR}/heddle)
  file(RELATIVE_PATH to_home ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/heddle)
  _heddle_write_driver_script(${built}/installed/heddle-c++ ${to_home} ${to_home}/driver.conf)
  install(PROGRAMS ${built}/installed/heddle-c++ TYPE BIN)
  install(FILES ${built}/installed/driver.conf DESTINATION ${home})
  install(DIRECTORY heddle_driver DESTINATION ${home} FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
  if(TARGET heddle-cpu-only)
    install(TARGETS heddle-cpu-only DESTINATION ${home} OPTIONAL)
  endif()

  file(RELATIVE_PATH to_programs ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/heddle ${CMAKE_INSTALL_FULL_BINDIR})
  file(CONFIGURE OUTPUT heddle-driver-target.cmake @ONLY CONTENT [[
if(NOT TARGET heddle::driver)
  add_executable(heddle::driver IMPORTED)
  set_target_properties(heddle::driver PROPERTIES IMPORTED_LOCATION ${CMAKE_CURRENT_LIST_DIR}/@to_programs@/heddle-c++)
endif()
]])
  install(FILES ${built}/heddle-driver-target.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/heddle)
endif()
