// Each test of the shared runtime runs on both of the model's devices, and fails if a call broke a vendor's rule.
#pragma once

#include <heddle/host/memory_pool.hpp>

#include "gpu_model/dialect.hpp"
#include "support/device_test.hpp"

namespace model_tests {

using heddle::errc;
using heddle::memory_kind;
using heddle::detail::access;
using test::throws;
using ints = std::vector<int>;
using chars = heddle::buffer<char>;
inline constexpr std::size_t mebibyte = 1 << 20;

inline heddle::device model_device(int index) {
  static const auto* const all = new std::vector{heddle::detail::model_runtime::discover()};
  return access::make<heddle::device>(all->at(index));
}

/// The launch's body is the work itself.
inline model::work run_body(void** arguments) { return *static_cast<model::work*>(arguments[2]); }
inline heddle::detail::gpu::entry_point entry{reinterpret_cast<const void*>(run_body)};

inline heddle::detail::launch_info group_of(std::size_t items, std::size_t local_bytes = 0) {
  return {"work", heddle::range{1}, heddle::range{items}, 0, local_bytes};
}

inline void launch(const heddle::queue& q, const model::work& work) {
  heddle::detail::gpu::launch(q, group_of(1), entry, nullptr, &work);
}

class gpu_model : public testing::TestWithParam<int> {
protected:
  gpu_model() {
    for (const auto kind : {memory_kind::device, memory_kind::pinned}) {
      heddle::memory_pool{q.get_device(), kind}.set_cache_limit(64 * mebibyte);
    }
    pool.trim();
  }
  ~gpu_model() override { EXPECT_EQ(std::exchange(model::state.breaches, {}), std::vector<std::string>{}); }

  /// What `f` submits to `q`.
  template <class F>
  std::vector<model::work> capture(const F& f) {
    std::vector<model::work> graph;
    auto* const stream = static_cast<model::Stream_t>(access::impl(q)->native());
    stream->graph = &graph;
    model::state.is_capturing = true;
    f();
    model::state.is_capturing = false;
    stream->graph = nullptr;
    return graph;
  }

  heddle::queue adopt(void* stream) {
    model::SetDevice(GetParam());
    auto adopted = access::impl(q.get_device())->adopt(stream);
    EXPECT_EQ(access::impl(model_device(1 - GetParam()))->adopt(stream), nullptr);
    model::SetDevice(0);
    return access::make<heddle::queue>(open_queue(std::move(adopted)));
  }

  heddle::queue q{model_device(GetParam())};
  heddle::memory_pool pool{q.get_device()};
};

}  // namespace model_tests
