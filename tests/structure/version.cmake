# cmake -DROOT=<checkout> -P version.cmake
# Fails unless each file that must spell the version out gives that of the headers.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/version.cmake)

function(check_copy file before)
  file(READ ${ROOT}/${file} text)
  string(REGEX MATCH "${before}([0-9]+\\.[0-9]+\\.[0-9]+)" _ "${text}")
  if(NOT CMAKE_MATCH_1 STREQUAL version)
    message(SEND_ERROR " ${file} does not give version ${version}")
  endif()
endfunction()

check_copy(CHANGELOG.md "\n## ")
check_copy(README.md "heddle ")
check_copy(packaging/conda/recipe.yaml "version: ")
check_copy(packaging/spack/spack_repo/heddle/packages/heddle/package.py "version\\(\"")
