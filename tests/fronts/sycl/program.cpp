// A SYCL program that reverses eight numbers. With an argument it leaves its barrier out.
#include <cstdio>
#include <sycl/sycl.hpp>

int main(int argc, char**) {
  int numbers[]{1, 2, 3, 4, 5, 6, 7, 8};
  {
    sycl::queue q;
    sycl::buffer<int> buffer{numbers, 8};
    q.submit([&](sycl::handler& cgh) {
      const sycl::accessor x{buffer, cgh};
      const sycl::local_accessor<int> tile{8, cgh};
      cgh.parallel_for<class reverse>(sycl::nd_range<1>{8, 8}, [=](sycl::nd_item<1> item) {
        const std::size_t i = item.get_local_id(0);
        tile[i] = x[i];
        if (argc == 1) sycl::group_barrier(item.get_group());
        x[i] = tile[7 - i];
      });
    });
  }
  for (const int number : numbers) std::printf("%d ", number);
}
