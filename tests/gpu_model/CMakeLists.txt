# The host side of the CUDA and HIP back ends, against a model of their API. It needs no GPU, and stands in for none.
heddle_add_test(heddle-gpu-model-tests SOURCES capture.cpp coarse_flat.cpp copies.cpp launches.cpp memory.cpp model.cpp
                                               queues.cpp staged_tiles.cpp)
heddle_unity_build(heddle-gpu-model-tests)
target_include_directories(heddle-gpu-model-tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(heddle-gpu-model-tests PRIVATE -O0)

add_test(NAME gpu_model.default_architectures
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/architectures.cmake)
