// A model of the API that CUDA and HIP share, on the host: two devices, their memory, streams, events and capture.
//
// It is as late as the vendors' documents allow: nothing runs until a wait needs it. Each call that they forbid is kept
// in `breaches`. It runs no real kernel, and says nothing of a real driver's speed or habits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): the names are the vendors'
struct dim3 {
  explicit dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x{x}, y{y}, z{z} {}
  unsigned x, y, z;
};

namespace model {

using work = std::function<void()>;
/// What stands for a __global__ function: from the launch's arguments it makes the work.
using kernel = work (*)(void** arguments);

inline constexpr std::size_t device_memory = 64 << 20;

enum Error_t {
  Success,
  ErrorNotReady,
  ErrorMemoryAllocation,
  ErrorIllegalAddress,
  ErrorNotPermitted,
  ErrorCapturedEvent,
  ErrorStreamCaptureUnsupported,
  ErrorStreamCaptureInvalidated
};
enum StreamCaptureStatus { StreamCaptureStatusNone, StreamCaptureStatusActive };
enum StreamCaptureMode { StreamCaptureModeGlobal, StreamCaptureModeRelaxed };
enum Constant : unsigned {
  EventDefault,
  EventDisableTiming,
  StreamNonBlocking,
  MemAttachGlobal,
  MemcpyDefault,
  MemAllocationTypePinned,
  MemLocationTypeDevice,
  MemPoolAttrReleaseThreshold,
  MemPoolAttrReservedMemCurrent,
  MemPoolAttrUsedMemCurrent,
  FuncAttributeMaxDynamicSharedMemorySize
};

struct stream {
  std::deque<work> pending;
  std::uint64_t pushed = 0, done = 0;
  std::vector<work>* graph = nullptr;  ///< set during a capture
};
struct event;
struct pool;
using Stream_t = stream*;
inline stream* const StreamPerThread = new stream;
using Event_t = event*;
using MemPool_t = pool*;
using Graph_t = std::vector<work>*;
using GraphExec_t = Graph_t;

struct MemPoolProps {
  Constant allocType;
  struct {
    Constant type;
    int id;
  } location;
};
struct FuncAttributes {
  int maxThreadsPerBlock = 512, numRegs = 128, maxDynamicSharedSizeBytes = 47 << 10;
  std::size_t sharedSizeBytes = 1 << 10, localSizeBytes = 0;
};

/// What the tests look at, and set.
struct record {
  std::vector<std::string> breaches;
  int streams_made = 0, events_made = 0, allocations = 0, peer_copies = 0, pageable_copies = 0, graphs = 0;
  int cooperative_launches = 0;
  bool is_capturing = false;
  bool capture_hides_events = false;  ///< as in ROCm 6.2 and 6.3
  bool has_context[2]{};              ///< as in CUDA 12, nearly any call makes one on the current device
  bool has_managed_memory[2]{};       ///< whether any was allocated
  Error_t fault = Success;            ///< once set, every wait repeats it
};
inline record state;

/// -1 for pinned and managed memory, and -2 for any that the model did not allocate.
int device_of(const void* address);

/// The thread's device, or -1 while it has none and its calls go to device 0.
inline thread_local int current_context = -1;
/// What `GetLastError` gives next.
inline thread_local Error_t last_error = Success;

Error_t GetLastError();
const char* GetErrorString(Error_t);
Error_t GetDeviceCount(int*);
Error_t GetDevice(int*);
Error_t SetDevice(int);
Error_t DeviceSynchronize();

Error_t StreamCreateWithFlags(Stream_t*, unsigned);
Error_t StreamDestroy(Stream_t);
Error_t StreamSynchronize(Stream_t);
Error_t StreamWaitEvent(Stream_t, Event_t, unsigned);
Error_t StreamIsCapturing(Stream_t, StreamCaptureStatus*);
Error_t ThreadExchangeStreamCaptureMode(StreamCaptureMode*);
Error_t StreamBeginCapture(Stream_t, StreamCaptureMode);
Error_t StreamEndCapture(Stream_t, Graph_t*);
Error_t GraphInstantiateWithFlags(GraphExec_t*, Graph_t, unsigned);
Error_t GraphLaunch(GraphExec_t, Stream_t);
Error_t GraphDestroy(Graph_t);
Error_t GraphExecDestroy(GraphExec_t);
Error_t EventCreateWithFlags(Event_t*, unsigned);
Error_t EventRecord(Event_t, Stream_t);
Error_t EventQuery(Event_t);
Error_t EventSynchronize(Event_t);
Error_t EventElapsedTime(float*, Event_t, Event_t);

Error_t Malloc(void**, std::size_t);
Error_t MallocHost(void**, std::size_t);
Error_t MallocManaged(void**, std::size_t, unsigned);
Error_t Free(void*);
Error_t MemGetInfo(std::size_t*, std::size_t*);
Error_t MemPoolCreate(MemPool_t*, const MemPoolProps*);
Error_t MemPoolSetAttribute(MemPool_t, Constant, void*);
Error_t MemPoolGetAttribute(MemPool_t, Constant, void*);
Error_t MemPoolTrimTo(MemPool_t, std::size_t);
Error_t MallocFromPoolAsync(void**, std::size_t, MemPool_t, Stream_t);
Error_t MallocAsync(void**, std::size_t, Stream_t);
Error_t FreeAsync(void*, Stream_t);

Error_t MemcpyAsync(void*, const void*, std::size_t, Constant, Stream_t);
Error_t Memcpy2DAsync(void*, std::size_t, const void*, std::size_t, std::size_t, std::size_t, Constant, Stream_t);
Error_t MemcpyPeerAsync(void*, int, const void*, int, std::size_t, Stream_t);
Error_t MemsetAsync(void*, int, std::size_t, Stream_t);
Error_t LaunchHostFunc(Stream_t, void (*)(void*), void*);
Error_t LaunchKernel(const void*, dim3, dim3, void**, std::size_t, Stream_t);
Error_t LaunchCooperativeKernel(const void*, dim3, dim3, void**, unsigned, Stream_t);
Error_t FuncGetAttributes(FuncAttributes*, const void*);
Error_t FuncSetAttribute(const void*, Constant, int);
Error_t OccupancyMaxActiveBlocksPerMultiprocessor(int*, const void*, int, std::size_t);

}  // namespace model
// NOLINTEND(readability-identifier-naming)
