#include <cmath>
#include <sycl/sycl.hpp>

#include "peers.hpp"

namespace bench {
namespace {

sycl::queue& cpu_queue() {
  static auto* const q = new sycl::queue{sycl::cpu_selector_v};  // never destroyed: DPC++'s runtime may be gone by then
  return *q;
}

}  // namespace

void dpcpp_softmax_by_groups(const float* in, float* out, std::size_t rows) {
  constexpr std::size_t size = 128;
  const auto commands = [&](sycl::handler& h) {
    const sycl::local_accessor<float> row{softmax_columns, h};
    h.parallel_for(sycl::nd_range<1>{rows * size, size}, [=](sycl::nd_item<1> item) {
      const std::size_t first = item.get_group(0) * softmax_columns, own = item.get_local_id(0);
      float top = -INFINITY, sum = 0;
      for (std::size_t c = own; c < softmax_columns; c += size) top = sycl::fmax(top, row[c] = in[first + c]);
      top = sycl::reduce_over_group(item.get_group(), top, sycl::maximum<>{});
      for (std::size_t c = own; c < softmax_columns; c += size) sum += row[c] = sycl::exp(row[c] - top);
      const float scale = 1 / sycl::reduce_over_group(item.get_group(), sum, sycl::plus<>{});
      for (std::size_t c = own; c < softmax_columns; c += size) out[first + c] = row[c] * scale;
    });
  };
  cpu_queue().submit(commands).wait();
}

void dpcpp_softmax_by_items(const float* in, float* out, std::size_t rows) {
  const auto kernel = [=](sycl::id<1> r) {
    const float* const x = in + r * softmax_columns;
    float* const y = out + r * softmax_columns;
    float top = -INFINITY, sum = 0;
    for (std::size_t c = 0; c < softmax_columns; ++c) top = sycl::fmax(top, x[c]);
    for (std::size_t c = 0; c < softmax_columns; ++c) sum += y[c] = sycl::exp(x[c] - top);
    for (std::size_t c = 0; c < softmax_columns; ++c) y[c] /= sum;
  };
  cpu_queue().parallel_for(rows, kernel).wait();
}

}  // namespace bench
