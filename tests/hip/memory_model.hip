// Functions whose LLVM IR read_memory_model.py reads. They are compiled and never run.
#include <heddle/heddle.hpp>

template <class T, heddle::memory_scope Scope>
using relaxed = heddle::atomic_ref<T, heddle::memory_order::relaxed, Scope>;

extern "C" {
[[gnu::used]] __device__ void system_or(unsigned& x) { relaxed<unsigned, heddle::memory_scope::system>{x}.fetch_or(2); }
[[gnu::used]] __device__ void device_or(unsigned& x) { relaxed<unsigned, heddle::memory_scope::device>{x}.fetch_or(2); }
[[gnu::used]] __device__ void device_float_add(float& x) {
  relaxed<float, heddle::memory_scope::device>{x}.fetch_add(2);
}
[[gnu::used]] __device__ unsigned count_votes(bool vote) {
  return heddle::detail::hip::amd::backend::counting_barrier(vote);
}
}
