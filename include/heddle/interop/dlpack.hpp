// DLPack, by which NumPy, CuPy, PyTorch and JAX share arrays. These are templates of its structs, so that the program
// may use whichever copy of dlpack.h it has, from version 0.6 on.
#pragma once

#include <heddle/host/queue.hpp>
#include <heddle/layouts.hpp>
#include <heddle/numeric/complex.hpp>
#include <heddle/numeric/half.hpp>

namespace heddle {
namespace detail::dlpack {

struct data_type {
  std::uint8_t code, bits;
  std::uint16_t lanes;

  bool operator==(const data_type&) const = default;
};

struct location {
  int type, index;
};

template <class T>
consteval data_type type_of() {
  constexpr int code = std::same_as<T, bool>                                                 ? 6
                       : std::same_as<T, complex<float>> || std::same_as<T, complex<double>> ? 5
                       : std::same_as<T, bfloat16>                                           ? 4
                       : std::same_as<T, half> || float_or_double<T>                         ? 2
                       : std::unsigned_integral<T>                                           ? 1
                       : std::signed_integral<T>                                             ? 0
                                                                                             : -1;
  static_assert(code >= 0, "heddle: DLPack holds integers, bools, and real and complex numbers");
  return {static_cast<std::uint8_t>(code), 8 * sizeof(T), 1};
}

/// Throws errc::invalid_argument for another type, rank or alignment, and errc::wrong_device if `q` cannot reach it.
void require_usable(const queue& q, location where, data_type found, data_type wanted, int rank, int wanted_rank,
                    bool is_aligned);

location location_of(const allocation& memory);

/// A managed tensor, and all that it points to.
template <class Managed, class T, int N>
struct exported {
  buffer<T, N> memory;
  std::int64_t shape[N]{}, strides[N]{};
  Managed managed{};  // NOLINT(bugprone-invalid-enum-default-initialization): its device is set at once
};

}  // namespace detail::dlpack

/// A view of a `DLTensor`, for kernels on `q`. The tensor's owner keeps the memory alive.
template <class T, int N = 1, class Tensor>
  requires requires(const Tensor& tensor) { tensor.byte_offset; }
strided_view<T, N> from_dlpack(const queue& q, const Tensor& tensor) {
  std::byte* const first = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  const detail::dlpack::location where{static_cast<int>(tensor.device.device_type), tensor.device.device_id};
  const detail::dlpack::data_type type{tensor.dtype.code, tensor.dtype.bits, tensor.dtype.lanes};
  detail::dlpack::require_usable(q, where, type, detail::dlpack::type_of<std::remove_const_t<T>>(), tensor.ndim, N,
                                 reinterpret_cast<std::uintptr_t>(first) % alignof(T) == 0);
  range<N> extents;
  std::array<std::ptrdiff_t, N> strides{};
  std::ptrdiff_t dense = 1;
  for (int d = N - 1; d >= 0; dense *= tensor.shape[d--]) {
    extents[d] = static_cast<std::size_t>(tensor.shape[d]);
    strides[d] = tensor.strides != nullptr ? tensor.strides[d] : dense;
  }
  return {reinterpret_cast<T*>(first), extents, strides};
}

/// Hands a buffer over as a `DLManagedTensor` or a `DLManagedTensorVersioned`, whose deleter releases it. It waits for
/// nothing: the receiver's work must come after the queue's.
template <class Managed, class T, int N>
  requires requires(Managed& managed) { managed.dl_tensor; }
Managed* to_dlpack(buffer<T, N>&& memory) {
  using holder = detail::dlpack::exported<Managed, T, N>;
  constexpr detail::dlpack::data_type type = detail::dlpack::type_of<T>();
  const detail::dlpack::location where = detail::dlpack::location_of(detail::access::impl(memory));
  auto* const owner = new holder{std::move(memory)};
  for (int d = 0; d < N; ++d) {
    owner->shape[d] = static_cast<std::int64_t>(owner->memory.extent(d));
    owner->strides[d] = static_cast<std::int64_t>(owner->memory.view().stride(d));
  }
  auto& tensor = owner->managed.dl_tensor;
  tensor.data = owner->memory.data();
  tensor.device = {static_cast<decltype(tensor.device.device_type)>(where.type), where.index};
  tensor.ndim = N;
  tensor.dtype = {type.code, type.bits, type.lanes};
  tensor.shape = owner->shape;
  tensor.strides = owner->strides;
  if constexpr (requires { owner->managed.version; }) owner->managed.version = {1, 0};
  owner->managed.manager_ctx = owner;
  owner->managed.deleter = [](Managed* self) { delete static_cast<holder*>(self->manager_ctx); };
  return &owner->managed;
}

}  // namespace heddle
