# Installs heddle.pc, for builds without CMake. It serves kernels on the CPU, whichever back end heddle was built with.
block()
  if(HEDDLE_TBB)
    set(dependencies -ltbb)
  else()
    find_package(OpenMP REQUIRED COMPONENTS CXX)
    set(dependencies ${OpenMP_CXX_FLAGS})
  endif()
  if(HEDDLE_GPU_LANGUAGE STREQUAL "CUDA")
    list(APPEND dependencies -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt)
  elseif(HEDDLE_GPU_LANGUAGE STREQUAL "HIP")
    list(APPEND dependencies ${HEDDLE_HIP_LIBRARY})
  elseif(HEDDLE_BACKEND STREQUAL "sycl")
    list(APPEND dependencies -fsycl)
  endif()
  list(JOIN dependencies " " dependencies)
  if(BUILD_SHARED_LIBS)
    set(dependencies "")
  endif()

  _heddle_kernel_options(options)
  list(JOIN options " " options)
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  file(CONFIGURE OUTPUT heddle.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${pcfiledir}/@to_headers@

Name: heddle
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${includedir} @options@
Libs: -L${libdir} -lheddle @dependencies@ -pthread
]])
  install(FILES ${PROJECT_BINARY_DIR}/heddle.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endblock()
