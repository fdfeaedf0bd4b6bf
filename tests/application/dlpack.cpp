#include <heddle/heddle.hpp>
#include <heddle/interop/dlpack.hpp>

#include "support/device_test.hpp"

#if __has_include(<dlpack/dlpack.h>)
#include <dlpack/dlpack.h>

DEVICE_TEST(dlpack, a_buffer_becomes_a_tensor_that_owns_it) {
  heddle::buffer<heddle::bfloat16, 2> matrix{q, {2, 3}};
  const void* const data = matrix.data();
  DLManagedTensor* const managed = heddle::to_dlpack<DLManagedTensor>(std::move(matrix));
  const DLTensor& tensor = managed->dl_tensor;
  const std::map<std::string, int> types{{"cuda", kDLCUDA}, {"hip", kDLROCM}, {"sycl", 14}};
  const auto type = types.find(q.get_device().info().backend);
  EXPECT_EQ(tensor.device.device_type, type == types.end() ? int{kDLCPU} : type->second);
  EXPECT_TRUE(tensor.data == data && tensor.byte_offset == 0 && tensor.ndim == 2);
  EXPECT_TRUE(tensor.dtype.code == kDLBfloat && tensor.dtype.bits == 16 && tensor.dtype.lanes == 1);
  EXPECT_TRUE(tensor.shape[0] == 2 && tensor.shape[1] == 3 && tensor.strides[0] == 3 && tensor.strides[1] == 1);
  EXPECT_EQ((heddle::from_dlpack<heddle::bfloat16, 2>(q, tensor).data()), data);

  const std::size_t held = heddle::memory_pool{q.get_device()}.statistics().in_use;
  managed->deleter(managed);
  EXPECT_LT(heddle::memory_pool{q.get_device()}.statistics().in_use, held);
}

TEST(dlpack, a_tensor_becomes_a_view_or_says_why_not) {
  const heddle::queue q{heddle::devices().back()};
  float numbers[] = {0, 1, 2, 3, 4, 5, 6};
  std::int64_t shape[] = {2, 3}, by_columns[] = {1, 2};
  DLTensor tensor{numbers, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, nullptr, sizeof(float)};
  const auto as_matrix = [&] { return heddle::from_dlpack<const float, 2>(q, tensor); };
  EXPECT_EQ(as_matrix()(1, 1), 5);
  tensor.strides = by_columns;
  EXPECT_EQ(as_matrix()(1, 1), 4);

  using enum heddle::errc;
  EXPECT_TRUE(
      test::throws(invalid_argument, {"holds float32, not int32"}, [&] { heddle::from_dlpack<int, 2>(q, tensor); }));
  EXPECT_TRUE(
      test::throws(invalid_argument, {"has 2 dimensions, not 1"}, [&] { heddle::from_dlpack<float>(q, tensor); }));
  tensor.device = {kDLCUDAHost, 0};
  EXPECT_EQ(as_matrix().size(), 6u);
  tensor.device = {kDLCUDA, 1};
  EXPECT_TRUE(test::throws(wrong_device, {"device (2, 1)"}, as_matrix));
  tensor.byte_offset = 1;
  EXPECT_TRUE(test::throws(invalid_argument, {"not aligned"}, as_matrix));
}
#else
TEST(dlpack, needs_its_header) { GTEST_SKIP() << "dlpack/dlpack.h is not installed"; }
#endif
