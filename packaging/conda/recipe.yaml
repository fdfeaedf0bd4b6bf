# For rattler-build: heddle for the CPU, with heddle-c++, the plug-in and both fronts.
context:
  version: 1.1.0
  llvm: 19

package:
  name: heddle
  version: ${{ version }}

source:
  path: ../..

build:
  skip: not linux
  script:
    - cmake -S . -B conda-build -GNinja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX -DCMAKE_INSTALL_LIBDIR=lib
      -DBUILD_TESTING=OFF -DHEDDLE_GPU=none -DHEDDLE_CLANG=$PREFIX/bin/clang++ -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
    - cmake --build conda-build --parallel $CPU_COUNT --target heddle-demo
    - cmake --install conda-build

requirements:
  build:
    - ${{ compiler('cxx') }}
    - cmake >=3.25
    - ninja
  host:
    - clangxx ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - libgomp
  run:
    - clangxx ${{ llvm }}.*  # the plug-in loads in no other
    - libgomp
    - python >=3.10

tests:
  - script:
      - set -e
      - heddle-clusters
      - heddle-c++ examples/first.cpp
      - ./a.out | grep '^512 512 512 464'
      - heddle-c++ examples/cuda/sum.cu
      - ./a.out | grep 50005000
      - heddle-c++ -fsycl examples/sycl/sum.cpp
      - ./a.out | grep 50005000
      - heddle-c++ --check examples/cuda/racy.cu
      - (./a.out 2>&1 || true) | grep 'data race'
    files:
      source: [examples/first.cpp, examples/cuda, examples/sycl]

about:
  summary: Cooperative kernels for GPUs and CPU vector units, and a checker for their bugs
  license: Apache-2.0
  license_file: LICENSE
