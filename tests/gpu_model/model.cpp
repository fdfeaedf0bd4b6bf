#include "gpu_model/model.hpp"

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <source_location>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming)
namespace model {

/// Time is the count of the pieces of work that have run, at a millisecond each.
struct event {
  bool is_timed;
  stream* in = nullptr;
  std::uint64_t after = 0, time = 0;
  bool is_captured = false;
};
struct pool {
  int device;
  std::uint64_t used = 0, reserved = 0;
};

namespace {

struct allocation {
  std::size_t bytes;
  int device;
  pool* home;
  bool is_a_graphs = false;
};

struct machine {
  std::recursive_mutex mutex;
  std::deque<stream> streams;
  std::deque<event> events;
  std::deque<pool> pools;
  std::map<const std::byte*, allocation, std::greater<>> memory;
  std::size_t taken[2]{};
  std::uint64_t clock = 0;
};
machine& m = *new machine;
thread_local bool in_host_function = false;

thread_local StreamCaptureMode capture_mode = StreamCaptureModeGlobal;

int current_device() { return std::max(current_context, 0); }

enum rule { without_context, anywhere, unsafe_in_capture, not_in_capture };

/// A call that is wrong on a stream that is captured, and unsafe on any other meanwhile.
rule rule_for(Stream_t s) { return s->graph != nullptr ? not_in_capture : unsafe_in_capture; }
bool is_captured(Event_t e) { return e->is_captured || (state.capture_hides_events && e->in->graph != nullptr); }
rule rule_for(Event_t e) { return is_captured(e) ? not_in_capture : unsafe_in_capture; }

/// Each call holds one.
struct call {
  explicit call(rule r = anywhere, std::source_location from = std::source_location::current()) {
    if (r != without_context) state.has_context[current_context = current_device()] = true;
    if (in_host_function) state.breaches.push_back(std::string{"in a host function: "} + from.function_name());
    if (state.is_capturing &&
        (r == not_in_capture || (r == unsafe_in_capture && capture_mode == StreamCaptureModeGlobal)))
      state.breaches.push_back(std::string{"in a capture: "} + from.function_name());
  }
  std::lock_guard<std::recursive_mutex> lock{m.mutex};
};

Error_t push(Stream_t s, work w) {
  if (s->graph != nullptr) s->graph->push_back(std::move(w));
  else s->pending.push_back(std::move(w)), ++s->pushed;
  return Success;
}

Error_t run_until(Stream_t s, std::uint64_t count) {
  for (; s != nullptr && s->done < count; ++s->done) {
    const work next = std::move(s->pending.front());
    s->pending.pop_front();
    next();
  }
  return state.fault;
}

/// Work that takes time, on memory that must still be there when it runs.
Error_t push_on(Stream_t s, std::vector<const void*> memory, work w) {
  std::erase_if(memory, [](const void* address) { return device_of(address) == -2; });
  return push(s, [memory = std::move(memory), w = std::move(w)] {
    ++m.clock;
    for (const void* address : memory) {
      if (device_of(address) == -2) return state.breaches.emplace_back("work on memory that was freed"), void();
    }
    w();
  });
}

Error_t allocate(void** data, std::size_t bytes, int device, pool* home) {
  const std::size_t reused = home != nullptr ? std::min<std::size_t>(bytes, home->reserved - home->used) : 0;
  if (device >= 0 && m.taken[device] + bytes - reused > device_memory) return ErrorMemoryAllocation;
  if (device >= 0) m.taken[device] += bytes - reused;
  if (home != nullptr) home->used += bytes, home->reserved += bytes - reused;
  ++state.allocations;
  *data = std::memset(operator new(bytes, std::align_val_t{256}), 0xdd, bytes);
  m.memory.emplace(static_cast<std::byte*>(*data), allocation{bytes, device, home});
  return Success;
}

void release(void* data) {
  const auto freed = m.memory.extract(static_cast<std::byte*>(data));
  if (freed.empty()) return state.breaches.emplace_back("a second free"), void();
  if (freed.mapped().home != nullptr) freed.mapped().home->used -= freed.mapped().bytes;
  else if (freed.mapped().device >= 0) m.taken[freed.mapped().device] -= freed.mapped().bytes;
  operator delete(data, std::align_val_t{256});
}

}  // namespace

int device_of(const void* address) {
  const call c;
  const auto* const byte = static_cast<const std::byte*>(address);
  const auto at = m.memory.lower_bound(byte);
  return at != m.memory.end() && byte < at->first + at->second.bytes ? at->second.device : -2;
}

Error_t GetLastError() { return call{without_context}, std::exchange(last_error, Success); }
const char* GetErrorString(Error_t e) { return e == ErrorIllegalAddress ? "an illegal address" : "another error"; }
Error_t GetDeviceCount(int* count) { return *count = 2, Success; }
Error_t GetDevice(int* device) { return call{without_context}, *device = current_device(), Success; }
Error_t SetDevice(int device) { return current_context = device, call{}, Success; }
Error_t DeviceSynchronize() {
  const call c{not_in_capture};
  for (stream& s : m.streams) run_until(&s, s.pushed);
  return state.fault;
}

Error_t StreamCreateWithFlags(Stream_t* s, unsigned) {
  return call{}, ++state.streams_made, *s = &m.streams.emplace_back(), Success;
}
Error_t StreamDestroy(Stream_t) { return call{}, Success; }
Error_t StreamSynchronize(Stream_t s) { return call{rule_for(s)}, run_until(s, s->pushed); }
Error_t StreamWaitEvent(Stream_t s, Event_t e, unsigned) {
  return call{}, push(s, [in = e->in, after = e->after] { run_until(in, after); });
}
Error_t StreamIsCapturing(Stream_t s, StreamCaptureStatus* status) {
  return call{}, *status = s->graph != nullptr ? StreamCaptureStatusActive : StreamCaptureStatusNone, Success;
}
Error_t ThreadExchangeStreamCaptureMode(StreamCaptureMode* mode) {
  return call{}, std::swap(*mode, capture_mode), Success;
}
Error_t StreamBeginCapture(Stream_t s, StreamCaptureMode) {
  return call{}, s->graph = new std::vector<work>, ++state.graphs, state.is_capturing = true, Success;
}
Error_t StreamEndCapture(Stream_t s, Graph_t* graph) {
  return call{}, *graph = std::exchange(s->graph, nullptr), state.is_capturing = false, Success;
}
Error_t GraphInstantiateWithFlags(GraphExec_t* executable, Graph_t graph, unsigned) {
  return call{}, *executable = new std::vector<work>{*graph}, ++state.graphs, Success;
}
Error_t GraphLaunch(GraphExec_t executable, Stream_t s) {
  const call c{s->graph != nullptr ? not_in_capture : anywhere};
  for (const work& node : *executable) push(s, node);
  return Success;
}
Error_t GraphDestroy(Graph_t graph) { return call{}, delete graph, --state.graphs, Success; }
Error_t GraphExecDestroy(GraphExec_t executable) { return GraphDestroy(executable); }
Error_t EventCreateWithFlags(Event_t* e, unsigned flags) {
  return call{}, ++state.events_made, *e = &m.events.emplace_back(event{flags == EventDefault}), Success;
}
Error_t EventRecord(Event_t e, Stream_t s) {
  const call c;
  e->is_captured = s->graph != nullptr;
  push(s, [e] { e->time = m.clock; });
  e->in = s;
  e->after = s->pushed;
  return Success;
}
Error_t EventQuery(Event_t e) {
  const call c{rule_for(e)};
  if (is_captured(e)) return ErrorCapturedEvent;
  return e->in->done >= e->after ? Success : ErrorNotReady;
}
Error_t EventSynchronize(Event_t e) {
  return call{rule_for(e)}, is_captured(e) ? ErrorCapturedEvent : run_until(e->in, e->after);
}
Error_t EventElapsedTime(float* milliseconds, Event_t start, Event_t end) {
  if (!start->is_timed || !end->is_timed || EventQuery(start) != Success || EventQuery(end) != Success)
    return ErrorNotPermitted;
  return *milliseconds = static_cast<float>(end->time) - static_cast<float>(start->time), Success;
}

Error_t Malloc(void** data, std::size_t bytes) {
  return call{unsafe_in_capture}, allocate(data, bytes, current_device(), nullptr);
}
Error_t MallocHost(void** data, std::size_t bytes) {
  return call{unsafe_in_capture}, allocate(data, bytes, -1, nullptr);
}
Error_t MallocManaged(void** data, std::size_t bytes, unsigned) {
  return call{}, state.has_managed_memory[current_device()] = true, MallocHost(data, bytes);
}
Error_t Free(void* data) { return call{unsafe_in_capture}, release(data), Success; }
Error_t MemGetInfo(std::size_t* available, std::size_t* total) {
  return call{}, *total = device_memory, *available = device_memory - m.taken[current_device()], Success;
}
Error_t MemPoolCreate(MemPool_t* p, const MemPoolProps* properties) {
  return call{}, *p = &m.pools.emplace_back(pool{properties->location.id}), Success;
}
Error_t MemPoolSetAttribute(MemPool_t, Constant, void*) { return call{}, Success; }
Error_t MemPoolGetAttribute(MemPool_t p, Constant which, void* value) {
  return call{}, *static_cast<std::uint64_t*>(value) = which == MemPoolAttrUsedMemCurrent ? p->used : p->reserved,
                 Success;
}
Error_t MemPoolTrimTo(MemPool_t p, std::size_t) {
  return call{}, m.taken[p->device] -= p->reserved - p->used, p->reserved = p->used, Success;
}
Error_t MallocFromPoolAsync(void** data, std::size_t bytes, MemPool_t p, Stream_t s) {
  return call{rule_for(s)}, allocate(data, bytes, p->device, p);
}
Error_t MallocAsync(void** data, std::size_t bytes, Stream_t s) {
  const call c;
  const Error_t status = allocate(data, bytes, current_device(), nullptr);
  m.memory.at(static_cast<std::byte*>(*data)).is_a_graphs = s->graph != nullptr;
  if (s->graph != nullptr) m.taken[current_device()] -= bytes;  // it is taken only while the graph runs
  return status;
}
Error_t FreeAsync(void* data, Stream_t s) {
  const bool is_a_graphs = (call{}, m.memory.at(static_cast<std::byte*>(data)).is_a_graphs);
  const call c{is_a_graphs ? anywhere : rule_for(s)};
  return is_a_graphs ? Success : push(s, [data] { release(data); });
}

Error_t MemcpyAsync(void* to, const void* from, std::size_t bytes, Constant how, Stream_t s) {
  return Memcpy2DAsync(to, bytes, from, bytes, bytes, 1, how, s);
}
Error_t Memcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t bytes,
                      std::size_t rows, Constant, Stream_t s) {
  state.pageable_copies += device_of(to) == -2 || device_of(from) == -2 ? 1 : 0;
  return call{}, push_on(s, {to, from}, [=] {
           for (std::size_t row = 0; row < rows; ++row) {
             std::memcpy(static_cast<char*>(to) + row * to_pitch, static_cast<const char*>(from) + row * from_pitch,
                         bytes);
           }
         });
}
Error_t MemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, std::size_t bytes, Stream_t s) {
  if (device_of(to) != to_device || device_of(from) != from_device) state.breaches.emplace_back("the wrong peer");
  return ++state.peer_copies, MemcpyAsync(to, from, bytes, MemcpyDefault, s);
}
Error_t MemsetAsync(void* to, int value, std::size_t bytes, Stream_t s) {
  return call{}, push_on(s, {to}, [=] { std::memset(to, value, bytes); });
}
Error_t LaunchHostFunc(Stream_t s, void (*function)(void*), void* argument) {
  return call{s->graph != nullptr ? not_in_capture : anywhere},
         push_on(s, {}, [=] {  // allowed, but a graph would call it again
           in_host_function = true;
           function(argument);
           in_host_function = false;
         });
}
Error_t LaunchKernel(const void* entry, dim3, dim3, void** arguments, std::size_t, Stream_t s) {
  return call{}, push_on(s, {}, reinterpret_cast<kernel>(const_cast<void*>(entry))(arguments));
}
Error_t LaunchCooperativeKernel(const void* entry, dim3 groups, dim3 items, void** arguments, unsigned bytes,
                                Stream_t s) {
  ++state.cooperative_launches;
  return LaunchKernel(entry, groups, items, arguments, bytes, s);
}
Error_t FuncGetAttributes(FuncAttributes* attributes, const void*) { return call{}, *attributes = {}, Success; }
Error_t FuncSetAttribute(const void*, Constant, int) { return call{}, Success; }
Error_t OccupancyMaxActiveBlocksPerMultiprocessor(int* groups, const void*, int items, std::size_t) {
  return call{}, *groups = 512 / items, Success;
}

}  // namespace model
// NOLINTEND(readability-identifier-naming)
