#include <cuda_runtime.h>

int* allocate_int(void) {
  void* memory = NULL;
  return cudaMalloc(&memory, sizeof(int)) == cudaSuccess ? memory : NULL;
}
