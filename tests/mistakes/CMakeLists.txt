# The errors that likely mistakes give, under each compiler that is installed.
find_program(HEDDLE_GXX g++)

heddle_add_script_test(mistakes.gcc ${HEDDLE_GXX} check.py g++ ${HEDDLE_GXX})
heddle_add_script_test(mistakes.clang ${HEDDLE_TEST_CLANG} check.py clang ${HEDDLE_TEST_CLANG})
if(HEDDLE_BACKEND STREQUAL "cuda")
  if(CMAKE_CUDA_HOST_COMPILER)
    set(host -ccbin ${CMAKE_CUDA_HOST_COMPILER})
  endif()
  heddle_add_script_test(mistakes.nvcc ${CMAKE_CUDA_COMPILER} check.py nvcc ${CMAKE_CUDA_COMPILER} ${host}
                         --extended-lambda --expt-relaxed-constexpr -Werror=cross-execution-space-call --diag-error=20011,20014)
endif()
