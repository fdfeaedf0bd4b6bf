set(HEDDLE_CLUSTER_DATA "" CACHE PATH "A folder of real events for the tests: {trackml,timepix}-{cells,clusters}.csv.gz")

heddle_add_test(test-clusters SOURCES finder.cpp program.cpp sorter.cpp LIBRARIES clusters)
add_dependencies(test-clusters heddle-clusters)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
heddle_unity_build(test-clusters)
target_compile_definitions(test-clusters PRIVATE
                           "PROGRAM=\"${emulator} '$<TARGET_FILE:heddle-clusters>'\"" "DATA_FOLDER=\"${HEDDLE_CLUSTER_DATA}\""
                           "RELEASED_FILES=\"${PROJECT_SOURCE_DIR}/tests/released/1.0.0\"")
