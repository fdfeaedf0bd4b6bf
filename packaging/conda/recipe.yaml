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
    - python >=3.10
  host:
    - clangxx ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - libgomp
  run:
    - clangxx ${{ llvm }}.*  # the plug-in loads in no other
    - libgomp
    - python >=3.10

tests:
  - script:  # each kind of program, plain and checked, with nothing but the package's own needs
      - set -e
      - heddle-info --version | grep -x 'heddle ${{ version }}'
      - heddle-clusters
      - cd examples
      - try() { heddle-c++ "${@:2}" && { ./a.out 2>&1 || true; } | grep "$1"; }
      - try '^512 512 512 464' first.cpp
      - try '= 50005000' cuda/sum.cu
      - try '= 50005000' -fsycl sycl/sum.cpp
      - try 'data race' --check racy.cpp
      - try 'data race' --check cuda/racy.cu
      - try 'data race' --check -fsycl sycl/racy.cpp
    files:
      source: [examples/first.cpp, examples/racy.cpp, examples/cuda, examples/sycl]
  - script:  # and through CMake
      - set -e
      - cd tests/package/outside
      - cp ../../../examples/first.cpp main.cpp
      - cp ../../../examples/sycl/sum.cpp sycl.cpp
      - cp ../../../examples/cuda/sum.cu .
      - cmake -S . -B build -GNinja -DCMAKE_PREFIX_PATH=$PREFIX
      - cmake --build build --target app cuda_app sycl_app
      - build/app | grep '^512 512 512 464'
      - build/cuda_app | grep '= 50005000'
      - build/sycl_app | grep '= 50005000'
    requirements:
      run:
        - ${{ compiler('cxx') }}
        - cmake >=3.25
        - ninja
    files:
      source: [examples/first.cpp, examples/cuda, examples/sycl, tests/package/outside]

about:
  summary: Cooperative kernels for GPUs and CPU vector units, and a checker for their bugs
  license: Apache-2.0
  license_file: LICENSE
