# The Python module `heddle_example`, if Python's headers and nanobind are there.
find_package(Python 3.9 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_folder
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind CONFIG QUIET HINTS ${nanobind_folder})
endif()
if(NOT nanobind_FOUND OR HEDDLE_CHECKED)
  add_test(NAME example.python COMMAND sh -c "echo nanobind is not installed, or the build is checked; exit 77")
  set_tests_properties(example.python PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

nanobind_add_module(heddle_example NB_SUPPRESS_WARNINGS module.cpp)
target_link_libraries(heddle_example PRIVATE heddle::heddle)
heddle_kernel_sources(heddle_example saxpy.cpp)
heddle_warnings(heddle_example)

add_test(NAME example.python COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tests/examples/python_module.py)
set_tests_properties(example.python PROPERTIES ENVIRONMENT PYTHONPATH=$<TARGET_FILE_DIR:heddle_example>)
