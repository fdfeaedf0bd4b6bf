// A SYCL program with a bug that a GPU often hides: a barrier is missing. `heddle-c++ -fsycl --check` reports it.
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int* out = sycl::malloc_device<int>(64, q);
  q.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<int> tile{64, handler};
    handler.parallel_for<class reverse>(sycl::nd_range<1>{64, 64}, [=](sycl::nd_item<1> item) {
      const int i = item.get_local_id(0);
      tile[i] = i;
      sycl::group_barrier(item.get_group());
      tile[i] = tile[63 - i];  // the other item may have overwritten it
      out[i] = tile[i];
    });
  });
  q.wait();
  sycl::free(out, q);
}
