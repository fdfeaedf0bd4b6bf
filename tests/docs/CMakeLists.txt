# The manual's code, links and names. manual.py says how each kind of block is tested.
if(NOT HEDDLE_PYTHON)
  add_test(NAME docs.all COMMAND sh -c "echo python3 is not installed; exit 77")
  set_tests_properties(docs.all PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

function(add_docs_test name)
  add_test(NAME docs.${name}
           COMMAND ${HEDDLE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check.py ${PROJECT_SOURCE_DIR} ${ARGN})
  set_tests_properties(docs.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

# The snippets show meanings, not speed, so they are compiled as cheaply as can be.
string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
set(CMAKE_CXX_FLAGS_${config} "")
set(CMAKE_CUDA_FLAGS_${config} "")
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)

function(add_snippets build)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${build}.cpp)
  add_custom_command(OUTPUT ${source} DEPENDS extract.py manual.py ${pages} VERBATIM
                     COMMAND ${HEDDLE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${PROJECT_SOURCE_DIR}
                             ${build} ${source})
  heddle_add_program(test-docs-${build} KERNELS ${source} SOURCES main.cpp LIBRARIES ${ARGN})
  target_include_directories(test-docs-${build} PRIVATE .)
  target_compile_definitions(test-docs-${build} PRIVATE HEDDLE_NO_CPU_DISPATCH)
  set_target_properties(test-docs-${build} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # a linter runs before they exist
endfunction()

foreach(test blocks commands links names)
  add_docs_test(${test} ${test})
endforeach()
if(HEDDLE_EXAMPLES)
  add_docs_test(consoles consoles $<TARGET_FILE_DIR:heddle-clusters>)
endif()

add_snippets(plain)
add_docs_test(snippets/cpu snippets $<TARGET_FILE:test-docs-plain> cpu)
if(NOT HEDDLE_BACKEND STREQUAL "none")
  add_docs_test(snippets/${HEDDLE_BACKEND} snippets $<TARGET_FILE:test-docs-plain> ${HEDDLE_BACKEND})
endif()
add_docs_test(profiles profiles $<TARGET_FILE:test-docs-plain>)

if(TARGET heddle-check)
  add_snippets(checked heddle::check)
  add_docs_test(planted_bugs planted_bugs $<TARGET_FILE:test-docs-checked>)
endif()
