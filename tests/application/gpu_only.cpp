// A file that CMakeLists.txt marks as GPU_ONLY.
#include <heddle/heddle.hpp>

#include "support/device_test.hpp"

void defined_nowhere();  // so a copy of the kernel for the CPU would not link

namespace {

struct count_bits {
  HEDDLE_FN void operator()(std::size_t i, heddle::view<int> x) const {
#ifdef __CUDA_ARCH__
    x[i] = __popc(x[i]);
#elif defined(HEDDLE_DETAIL_DEVICE_PASS) || defined(SYCL_LANGUAGE_VERSION) || defined(HEDDLE_DETAIL_CHECKED)
    x[i] = heddle::popcount(x[i]);
#else
    defined_nowhere();
    x[i] = 0;
#endif
  }
};

}  // namespace

DEVICE_TEST(gpu_only, runs_on_a_gpu_and_throws_on_a_cpu) {
  auto x = q.upload({7, 8});
  const auto launch = [&] { q.parallel_for(x.size(), count_bits{}, x); };
  if (heddle::detail::backend_of(q) == "cpu") {
    EXPECT_TRUE(test::throws(heddle::errc::wrong_device, {"count_bits", "GPU_ONLY"}, launch));
  } else {
    launch();
    EXPECT_EQ(q.download(x), (std::vector{3, 1}));
  }
}
