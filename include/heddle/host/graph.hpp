#pragma once

#include <heddle/host/device.hpp>
#include <memory>

namespace heddle {
namespace detail {
class graph_impl;
}

/// Work that `queue::capture` recorded, for `queue::launch` to run any number of times. Copies share it, and a
/// default-made one is empty. It may be let go while it runs.
class graph {
public:
  graph() = default;

private:
  friend detail::access;
  explicit graph(std::shared_ptr<detail::graph_impl> impl);

  std::shared_ptr<detail::graph_impl> impl_;
};

}  // namespace heddle
