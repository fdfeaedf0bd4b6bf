set(built $<TARGET_EXISTS:heddle-heat>)
foreach(name same_bits_on_any_ranks second_order picture progress cores errors)
  if(HEDDLE_PYTHON)
    add_test(NAME heat.${name} COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/heat.py ${name}
             "$<${built}:$<TARGET_FILE:heddle-heat>>" "$<${built}:$<TARGET_PROPERTY:heddle-heat,MPIEXEC>>")
  else()
    add_test(NAME heat.${name} COMMAND sh -c "echo python3 is not installed; exit 77")
  endif()
  set_tests_properties(heat.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()

if(TARGET heddle-cuda)
  add_test(NAME example.demo COMMAND ${PROJECT_SOURCE_DIR}/tools/demo.sh ${PROJECT_BINARY_DIR})
  add_test(NAME example.racy_sycl COMMAND sh -c [["$0" -fsycl --check "$1" -o racy-sycl && ./racy-sycl; true]]
           ${PROJECT_BINARY_DIR}/bin/heddle-c++ ${PROJECT_SOURCE_DIR}/examples/sycl/racy.cpp)
  set_tests_properties(example.demo PROPERTIES PASS_REGULAR_EXPRESSION "= 50005000\n.*data race.*racy\\.cu:8.*found the planted bug")
  set_tests_properties(example.racy_sycl PROPERTIES PASS_REGULAR_EXPRESSION "data race.*racy\\.cpp:13")
  set_tests_properties(example.demo example.racy_sycl PROPERTIES ENVIRONMENT_MODIFICATION HEDDLE_DEVICE=unset:)
endif()
