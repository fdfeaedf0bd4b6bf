add_library(clusters STATIC cells.cpp read_cells.cpp reference.cpp write_clusters.cpp)
heddle_kernel_sources(clusters finder.cpp sorter.cpp)
target_include_directories(clusters PUBLIC .)
target_link_libraries(clusters PUBLIC heddle::heddle)
heddle_unity_build(clusters)
heddle_warnings(clusters)

heddle_add_program(heddle-clusters SOURCES main.cpp LIBRARIES clusters)
install(TARGETS heddle-clusters)

if(HEDDLE_BENCHMARKS)
  heddle_add_program(heddle-clusters-bench SOURCES benchmark.cpp LIBRARIES clusters)
endif()
