# cmake -DROOT=<checkout> -P cmake_functions.cmake
# CMake has one namespace for functions. Fails if heddle, as a subproject, could replace one of its user's.
cmake_minimum_required(VERSION 3.25)

foreach(folder cmake src plugin driver fronts)
  file(GLOB_RECURSE scripts RELATIVE ${ROOT} ${ROOT}/${folder}/*.cmake ${ROOT}/${folder}/CMakeLists.txt)
  foreach(script IN LISTS scripts)
    file(STRINGS ${ROOT}/${script} definitions REGEX "^ *(function|macro)\\(")
    list(FILTER definitions EXCLUDE REGEX "\\(_?heddle_")
    if(definitions)
      message(SEND_ERROR " ${script} lacks the prefix heddle_ in ${definitions}")
    endif()
  endforeach()
endforeach()
