// Copies and fills. Each is a case of the three-dimensional one.
#include <cstdio>

#include "device/launch.hpp"
#include "runtime/memory.hpp"
#include "runtime/streams.hpp"

using namespace heddle::detail::cuda_front;

namespace {

enum class timing { blocking, asynchronous };

/// One side of a copy or fill, which is not empty.
struct side {
  side(const cudaPitchedPtr& memory, const cudaExtent& extent, const cudaPos& at = {}) {
    require(memory.ptr != nullptr, cudaErrorInvalidValue, "a pointer is null");
    require(at.x + extent.width <= memory.pitch, cudaErrorInvalidPitchValue);
    require(extent.depth == 1 || at.y + extent.height <= memory.ysize);
    std::byte* const first = static_cast<std::byte*>(memory.ptr) + (at.z * memory.ysize + at.y) * memory.pitch + at.x;
    bytes = {first, {extent.depth, extent.height, extent.width}, {extent.depth, memory.ysize, memory.pitch}};
    if (const auto known = memory_at(first)) {
      from = known->from;
      const size_t before_last_row = ((extent.depth - 1) * memory.ysize + extent.height - 1) * memory.pitch;
      require(extent.width <= known->bytes_from(first) && before_last_row <= known->bytes_from(first) - extent.width,
              cudaErrorInvalidValue, "it reaches past the end of an allocation or variable");
    }
  }

  /// CUDA leaves such a mistake undefined, and a GPU often forgives it. So only the checked build refuses.
  void require_on_device() const {
    if (from || !is_checked_build() || checker()->is_device_memory(bytes.data())) return;
    std::fprintf(stderr, "heddle: a copy or fill takes %p for device memory, which it is not\n",
                 static_cast<void*>(bytes.data()));
    throw failure{cudaErrorInvalidValue, "what it takes for device memory is the host's"};
  }

  heddle::view<std::byte, 3> bytes;
  std::optional<origin> from;  ///< none for pageable memory
};

bool is_empty(const cudaExtent& extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

cudaPitchedPtr rows_at(const void* data, size_t pitch, size_t height) {
  return {const_cast<void*>(data), pitch, pitch, height};
}

/// As in CUDA, a blocking copy within the device does not hold the host up, and any copy of pageable memory does.
void copy(const cudaMemcpy3DParms& what, cudaStream_t stream, timing when) {
  require(static_cast<unsigned>(what.kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (is_empty(what.extent)) return;
  const side to{what.dstPtr, what.extent, what.dstPos}, from{what.srcPtr, what.extent, what.srcPos};
  if (what.kind == cudaMemcpyHostToDevice || what.kind == cudaMemcpyDeviceToDevice) to.require_on_device();
  if (what.kind == cudaMemcpyDeviceToHost || what.kind == cudaMemcpyDeviceToDevice) from.require_on_device();
  const bool waits =
      when == timing::blocking ? to.from != origin::device || from.from != origin::device : !to.from || !from.from;
  submit(stream, [=](const heddle::queue& q) { q.copy(to.bytes, from.bytes); }, waits);
}

void copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
               cudaMemcpyKind kind, cudaStream_t stream, timing when) {
  copy({{}, {}, rows_at(from, from_pitch, height), {}, {}, rows_at(to, to_pitch, height), {width, height, 1}, kind},
       stream, when);
}

void copy_bytes(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream, timing when) {
  copy_rows(to, bytes, from, bytes, bytes, 1, kind, stream, when);
}

void* in_variable(const void* symbol, size_t offset, size_t bytes) {
  const known_memory variable = variable_at(symbol);
  require(offset <= variable.bytes && bytes <= variable.bytes - offset, cudaErrorInvalidValue,
          "it reaches past the end of the variable");
  return variable.begin + offset;
}

cudaError_t fill(const cudaPitchedPtr& memory, int value, const cudaExtent& extent, cudaStream_t stream, timing when) {
  return call([&] {
    if (is_empty(extent)) return;
    const side to{memory, extent};
    to.require_on_device();
    const bool waits = !to.from || (when == timing::blocking && to.from != origin::device);
    submit(stream, [=](const heddle::queue& q) { q.fill(to.bytes, static_cast<std::byte>(value)); }, waits);
  });
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return call([&] { copy_bytes(to, from, bytes, kind, nullptr, timing::blocking); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] { copy_bytes(to, from, bytes, kind, stream, timing::asynchronous); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return call([&] { copy_rows(to, to_pitch, from, from_pitch, width, height, kind, nullptr, timing::blocking); });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] { copy_rows(to, to_pitch, from, from_pitch, width, height, kind, stream, timing::asynchronous); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* what) {
  return call([&] { copy(result(what), nullptr, timing::blocking); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* what, cudaStream_t stream) {
  return call([&] { copy(result(what), stream, timing::asynchronous); });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes,
                                cudaStream_t stream) {
  return call([&] {
    require(to_device == 0 && from_device == 0, cudaErrorInvalidDevice);
    copy_bytes(to, from, bytes, cudaMemcpyDeviceToDevice, stream, timing::asynchronous);
  });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return call([&] { copy_bytes(in_variable(symbol, offset, bytes), from, bytes, kind, nullptr, timing::blocking); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] { copy_bytes(in_variable(symbol, offset, bytes), from, bytes, kind, stream, timing::asynchronous); });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return call([&] { copy_bytes(to, in_variable(symbol, offset, bytes), bytes, kind, nullptr, timing::blocking); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return call([&] { copy_bytes(to, in_variable(symbol, offset, bytes), bytes, kind, stream, timing::asynchronous); });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return cudaMemset2D(to, bytes, value, bytes, 1); }

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return cudaMemset3D(rows_at(to, pitch, height), value, {width, height, 1});
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return cudaMemset3DAsync(rows_at(to, pitch, height), value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill(to, value, extent, nullptr, timing::blocking);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return fill(to, value, extent, stream, timing::asynchronous);
}
