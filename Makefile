# Short ways to the presets in CMakePresets.json. For example: make test PRESET=cpu CMAKE_ARGS=-DHEDDLE_WERROR=ON
PRESET ?= default
JOBS ?= $(shell nproc 2>/dev/null || echo 2)

# tools/prerequisites.sh puts a newer g++ or CMake there if the system's is too old.
export PATH := $(CURDIR)/build/tools/gcc:$(CURDIR)/build/tools/cmake/data/bin:$(PATH)

# These builds are for this machine. If it has no GPU, one architecture shows that the device code compiles.
HAS_GPU := $(shell nvidia-smi -L >/dev/null 2>&1 && echo yes)
ifndef HAS_GPU
export CUDAARCHS ?= 80
endif

define configure_and_build
env cmake --preset $(1) $(CMAKE_ARGS)
env MAKEFLAGS=--no-print-directory cmake --build --preset $(1) --parallel $(JOBS)
endef

.PHONY: demo test bench clean
.NOTPARALLEL:

demo:  # clusters a generated event on the best device; then runs a CUDA program on the CPU, and checks a racy one
	@tools/prerequisites.sh
	$(call configure_and_build,demo)
	build/demo/bin/heddle-clusters
	@tools/demo.sh build/demo

test:
	@tools/prerequisites.sh --tests
	$(call configure_and_build,$(PRESET))
	env MAKEFLAGS= ctest --preset $(PRESET) --parallel $(JOBS)

# For example: make bench CXX=clang++ OPT=-O2 ROWS='scan|matmul' ENTRANTS=group,dpcpp
OPT ?= -O3
GPU ?= $(if $(HAS_GPU),auto,none)
BENCH_BUILD = build/bench-$(notdir $(CXX))$(OPT)
bench:
	@CXX='$(CXX)' tools/prerequisites.sh --benchmarks
	env CUDAHOSTCXX='$(CXX)' cmake --preset bench --no-warn-unused-cli -B $(BENCH_BUILD) -DCMAKE_CXX_COMPILER='$(CXX)' \
	  -DHEDDLE_GPU=$(GPU) -DCMAKE_CXX_FLAGS_RELEASE='$(OPT) -DNDEBUG' -DCMAKE_CUDA_FLAGS_RELEASE='$(OPT) -DNDEBUG' $(CMAKE_ARGS)
	env MAKEFLAGS=--no-print-directory cmake --build $(BENCH_BUILD) --parallel $(JOBS) --target $(if $(ROWS),heddle-bench-kernels,heddle-bench-all)
	benchmarks/report.py $(BENCH_BUILD) --rows='$(value ROWS)' --entrants='$(ENTRANTS)'

clean:
	rm -rf build
