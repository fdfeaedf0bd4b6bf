# The tarball and the Debian package, each unpacked and used through pkg-config and heddle-c++.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

run(${CMAKE_CPACK_COMMAND} --config ${BUILD}/CPackConfig.cmake -C ${CONFIG} -B ${work})
file(GLOB tarball ${work}/heddle-*.tar.gz)
file(GLOB deb ${work}/heddle_*.deb)
file(ARCHIVE_EXTRACT INPUT ${tarball} DESTINATION ${work}/tarball)
file(ARCHIVE_EXTRACT INPUT ${deb} DESTINATION ${work}/deb)
file(ARCHIVE_EXTRACT INPUT ${work}/deb/data.tar.gz DESTINATION ${work}/deb)

file(GLOB prefixes ${work}/tarball/*)
foreach(prefix IN LISTS prefixes ITEMS ${work}/deb/usr)
  check_prefix(${prefix})
  if(NOT EXISTS ${prefix}/${LIBDIR}/cmake/heddle/heddle-config.cmake)
    message(FATAL_ERROR "${prefix} has no CMake package")
  endif()
  set(ENV{PKG_CONFIG_PATH} ${prefix}/${LIBDIR}/pkgconfig)
  run(sh -c "\"$0\" ${CXX_FLAGS} -std=c++20 \"$1\" $(pkg-config --cflags --libs heddle) -o first"
      ${CXX} ${SOURCE}/examples/first.cpp)
  expect_output("^512 512 512 464" ${CMAKE_COMMAND} -E env HEDDLE_DEVICE=cpu
                --modify LD_LIBRARY_PATH=path_list_prepend:${prefix}/${LIBDIR} ${work}/first)
endforeach()

# Each kind of program, through heddle-c++. The two packages must hold the same files, and so share the work.
if(CUDA_FRONT)
  file(GLOB_RECURSE in_tarball RELATIVE ${prefixes} ${prefixes}/*)
  file(GLOB_RECURSE in_deb RELATIVE ${work}/deb/usr ${work}/deb/usr/*)
  file(ARCHIVE_EXTRACT INPUT ${work}/deb/control.tar.gz DESTINATION ${work}/deb)
  file(STRINGS ${work}/deb/control needs REGEX "^Depends:")
  if(NOT in_tarball STREQUAL in_deb OR NOT needs MATCHES "python3.*clang-[0-9]+")
    message(FATAL_ERROR "the packages' files differ, or this lacks what heddle-c++ needs: ${needs}")
  endif()

  file(CREATE_LINK ${prefixes}/bin/heddle-c++ ${work}/linked SYMBOLIC)
  run(${work}/linked -O1 ${SOURCE}/examples/cuda/sum.cu -o cuda)
  expect_output("= 50005000\n" ${work}/cuda)

  # In /usr/include, heddle's headers lie beside the C library's, which must not come before the C++ library's.
  file(WRITE ${work}/deb/usr/include/stdlib.h "#error the C library's folder comes too early\n")
  run(${work}/deb/usr/bin/heddle-c++ -O0 -fsycl ${SOURCE}/examples/sycl/sum.cpp -o sycl)
  expect_output("= 50005000\n" ${work}/sycl)
  check_one_cuda_runtime(${work}/sycl)  # it has none at all, so the user needs no toolkit
endif()
file(REMOVE_RECURSE ${work})
