include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/heddle)
install(TARGETS heddle EXPORT heddle-targets)
if(TARGET heddle-check AND PROJECT_IS_TOP_LEVEL)  # a subproject builds it only for a target that links it
  install(TARGETS heddle-check EXPORT heddle-targets)
endif()
install(DIRECTORY include/heddle TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT heddle-targets NAMESPACE heddle:: DESTINATION ${package_dir})

configure_file(cmake/heddle-config.cmake.in heddle-config.cmake @ONLY)
write_basic_package_version_file(heddle-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/heddle-config.cmake ${PROJECT_BINARY_DIR}/heddle-config-version.cmake
        cmake/heddle_driver_sources.cmake cmake/heddle_cuda.cmake cmake/heddle_hip.cmake cmake/heddle_kernel_sources.cmake
        DESTINATION ${package_dir})

include(cmake/pkg_config.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/packages.cmake)
endif()
