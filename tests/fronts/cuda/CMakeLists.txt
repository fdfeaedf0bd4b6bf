# Each class of test_front.py is a test.
set(classes)
if(TARGET heddle-cuda)
  list(APPEND classes Programs Checked Debugging Refusals Thrust)
  if(HEDDLE_INSTALL)
    list(APPEND classes Installed)
  endif()
endif()
if(HEDDLE_BACKEND STREQUAL "cuda" AND HEDDLE_PYTHON)
  list(APPEND classes Reference)
endif()

foreach(class IN LISTS classes)
  string(TOLOWER cuda_front.${class} name)
  add_test(NAME ${name} COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_front.py ${class})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 COST 30
    ENVIRONMENT "HEDDLE_BUILD=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND};NVCC=${CMAKE_CUDA_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
endforeach()
