add_benchmark(survey KERNELS problems.cpp SOURCES main.cpp)
add_dpcpp_peer(heddle-bench-survey problems.cpp problems.hpp dialect.hpp fields.hpp particles.hpp)
