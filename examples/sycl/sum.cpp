// An ordinary SYCL program, which DPC++ and heddle-c++ both build: a sum over each work-group, then one atomic.
#include <cstdio>
#include <numeric>
#include <sycl/sycl.hpp>

int main() {
  constexpr int n = 10000, group = 250;
  sycl::queue q;
  int* in = sycl::malloc_shared<int>(n, q);
  int* total = sycl::malloc_shared<int>(1, q);
  std::iota(in, in + n, 1);
  *total = 0;
  q.parallel_for(sycl::nd_range<1>{n, group}, [=](sycl::nd_item<1> item) {
    const int sum = sycl::reduce_over_group(item.get_group(), in[item.get_global_id(0)], sycl::plus<>{});
    if (item.get_group().leader()) {
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>{* total} += sum;
    }
  });
  q.wait();
  std::printf("1 + 2 + ... + %d = %d\n", n, *total);
  sycl::free(in, q);
  sycl::free(total, q);
}
