# What cpack makes of the installed files: a tarball and a Debian package.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT heddle CACHE STRING "The maintainer that the Debian package names")
set(CPACK_PACKAGE_VENDOR heddle)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build/" "^${PROJECT_BINARY_DIR}/")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ (>= 4:12), cmake (>= 3.25)")
# A GPU's toolkit is seldom a Debian package, so it is left to the user.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc ERROR_QUIET)
string(REGEX REPLACE "^glibc ([0-9.]+)\n" " (>= \\1)" libc "${libc}")
string(REGEX MATCH "^[0-9]+" compiler_major ${CMAKE_CXX_COMPILER_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6${libc}, libstdc++6 (>= 12)")
if(HEDDLE_TBB)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libtbb-dev")
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libgomp1 (>= ${compiler_major})")
else()  # Debian's versions of LLVM's OpenMP exclude each other
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libomp-${compiler_major}-dev")
endif()
if(TARGET heddle-driver)  # the plug-in loads in no other clang
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", python3 (>= 3.10), clang-${HEDDLE_CLANG_MAJOR}")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libomp-${HEDDLE_CLANG_MAJOR}-dev")
endif()
include(CPack)
