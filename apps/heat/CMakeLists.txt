if(NOT CMAKE_CROSSCOMPILING)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  find_package(PNG QUIET)
endif()
if(NOT MPI_CXX_FOUND OR NOT PNG_FOUND)
  message(STATUS "heddle: heddle-heat is left out: it needs MPI and libpng (libopenmpi-dev, libpng-dev)")
  return()
endif()

heddle_add_program(heddle-heat KERNELS slab.cpp SOURCES main.cpp options.cpp output.cpp plate.cpp ranks.cpp
                   LIBRARIES MPI::MPI_CXX PNG::PNG)
set_source_files_properties(slab.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(heddle-heat PROPERTIES
  MPIEXEC "${MPIEXEC_EXECUTABLE}"  # for the tests
  UNITY_BUILD ON UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
