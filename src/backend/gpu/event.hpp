#pragma once

#include "backend/gpu/device.hpp"

namespace heddle::detail::HEDDLE_GPU_NAMESPACE {

/// Its destructor calls no vendor, so a host task may hold it.
class gpu_event final : public event_impl {
public:
  /// For recording in `stream`. `device` is current.
  gpu_event(gpu_device& device, HEDDLE_GPU(Stream_t) stream, bool timed)
      : index_{device.index}, stream_{stream}, home_{timed ? device.timed_events : device.events} {
    const unsigned flags = timed ? HEDDLE_GPU(EventDefault) : HEDDLE_GPU(EventDisableTiming);
    native = home_.take([&](auto* e) { check(HEDDLE_GPU(EventCreateWithFlags)(e, flags), "cannot make an event"); });
    if (timed) timed_on = &device;
  }
  ~gpu_event() override { home_.give_back(native); }

  void wait() override {
    if (is_captured)
      throw error{errc::invalid_operation, "an event that was captured into a graph cannot be waited for"};
    if (!ask([&] { return HEDDLE_GPU(EventSynchronize)(native); })) {
      throw error{errc::invalid_operation,
                  concat(backend_name, ": this version cannot wait for an event while its queue is being captured")};
    }
  }
  bool is_complete() override {
    return !is_captured && ask([&] { return HEDDLE_GPU(EventQuery)(native); });
  }
  double seconds_since(event_impl& start) override {
    const device_scope scope{index_};
    float milliseconds = 0;
    check(HEDDLE_GPU(EventElapsedTime)(&milliseconds, static_cast<gpu_event&>(start).native, native),
          "cannot read an event's time");
    return milliseconds / 1e3;
  }

  HEDDLE_GPU(Event_t) native {};
  bool is_captured = false;

private:
  /// Whether the work is over, by the status that `call` gives. Work on a lost device is.
  template <class Call>
  bool ask(const Call& call) {
    if (is_over_) return true;
    const device_scope scope{index_};
    const relaxed_capture relaxed;
    if (is_hidden()) return false;
    const status s = call();
    ignore(s);
    if (s == HEDDLE_GPU(ErrorNotReady) || is_refused_by_capture(s)) return false;
    is_over_ = true;
    return true;
  }

  /// ROCm 6.2 and 6.3 take an event for captured if its stream is captured now, however long ago it was recorded. To
  /// ask about it would spoil the capture.
  bool is_hidden() const {
    HEDDLE_GPU(StreamCaptureStatus) state{};
    return capture_hides_events && ignore(HEDDLE_GPU(StreamIsCapturing)(stream_, &state)) &&
           state != HEDDLE_GPU(StreamCaptureStatusNone);
  }

  const device_index& index_;
  HEDDLE_GPU(Stream_t) stream_;
  gpu::recycler<HEDDLE_GPU(Event_t)>& home_;
  std::atomic<bool> is_over_{false};
};

/// Stands for the work before a capture began, where no event can be recorded any more. The queue's
/// next milestone tells of its end; a wait cannot count on that, and so is for the whole device.
class whole_device_event final : public event_impl {
public:
  whole_device_event(const device_index& index, std::shared_ptr<milestone> next)
      : index_{index}, next_{std::move(next)} {}

  void wait() override {
    const device_scope scope{index_};
    if (!is_complete()) is_complete_ = ignore(HEDDLE_GPU(DeviceSynchronize)());
  }
  bool is_complete() override {
    return is_complete_ || next_->is_passed || (next_->event() && next_->event()->is_complete());
  }

private:
  const device_index& index_;
  std::shared_ptr<milestone> next_;
  std::atomic<bool> is_complete_{false};
};

}  // namespace heddle::detail::HEDDLE_GPU_NAMESPACE
