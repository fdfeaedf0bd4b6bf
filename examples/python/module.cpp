// A Python module whose kernel works on an array where it lies: NumPy's on the CPU, and CuPy's or PyTorch's on its GPU.
//
//     heddle_example.saxpy(2, x, y[::-1])
//     heddle_example.saxpy(2, x, y, stream=torch.cuda.current_stream().cuda_stream)
//     heddle_example.saxpy(2, x, y, stream=cupy.cuda.get_current_stream().ptr)
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <heddle/interop/cuda.hpp>
#include <map>

#include "saxpy.hpp"

namespace nb = nanobind;

namespace {

template <class T>
using vector = nb::ndarray<T, nb::ndim<1>>;

template <class T>
heddle::strided_view<T> view_of(const vector<T>& array) {
  return {array.data(), array.shape(0), {array.stride(0)}};
}

/// A queue waits for its work when it goes, so these stay. They outlive even CUDA's runtime at exit.
const heddle::queue& queue_on(int gpu, std::uintptr_t stream) {
  static auto& adopted = *new std::map<std::pair<int, std::uintptr_t>, heddle::queue>;
  if (const auto known = adopted.find({gpu, stream}); known != adopted.end()) return known->second;
  const heddle::queue q = heddle::adopt_cuda_stream(reinterpret_cast<CUstream_st*>(stream));
  if (q.get_device().info().id != "cuda:" + std::to_string(gpu)) {
    throw nb::value_error("saxpy: the arrays are not on the current GPU");
  }
  return adopted.emplace(std::pair{gpu, stream}, q).first->second;
}

void run_saxpy(float a, const vector<const float>& x, const vector<float>& y, std::uintptr_t stream) {
  if (x.size() != y.size()) throw nb::value_error("saxpy: x and y differ in length");
  if (x.device_type() != y.device_type() || x.device_id() != y.device_id()) {
    throw nb::value_error("saxpy: x and y are on different devices");
  }
  if (y.device_type() == nb::device::cuda::value)
    return saxpy(queue_on(y.device_id(), stream), a, view_of(x), view_of(y));
  if (y.device_type() != nb::device::cpu::value)
    throw nb::value_error("saxpy: the arrays are on neither a CPU nor CUDA");

  const nb::gil_scoped_release while_it_runs;
  const heddle::queue cpu{heddle::device::find("cpu")};
  saxpy(cpu, a, view_of(x), view_of(y));
  cpu.wait();
}

}  // namespace

NB_MODULE(heddle_example, python) {
  // With no conversion, an array of another type is an error, and not a copy whose result would be lost.
  python.def(
      "saxpy", run_saxpy, nb::arg("a"), nb::arg("x").noconvert(), nb::arg("y").noconvert(), nb::arg("stream") = 0,
      "y += a * x, in place, for vectors of float32. On a GPU it is queued on `stream`, and the call does not wait.");
}
