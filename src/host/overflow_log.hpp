#pragma once

#include <heddle/host/overflow.hpp>

#include "host/fault_log.hpp"

namespace heddle::detail {

/// Owns a queue's `overflow`, which is made when it is first asked for.
class overflow_log {
public:
  overflow_log(device_impl& device, fault_log& faults) : device_{device}, faults_{faults} {}
  ~overflow_log();

  overflow& get(queue_impl& q);
  /// Turns what finished work has noted into a fault, once.
  void collect();

private:
  device_impl& device_;
  fault_log& faults_;
  std::mutex mutex_;
  std::atomic<overflow*> noted_{nullptr};
};

}  // namespace heddle::detail
