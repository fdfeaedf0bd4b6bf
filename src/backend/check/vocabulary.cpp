#include "backend/check/vocabulary.hpp"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <heddle/backend/check/front.hpp>
#include <span>

namespace heddle::detail::check {
namespace {

std::atomic<bool> has_cuda_words{false}, has_sycl_words{false};

struct translation {
  std::string_view from, to;
};

/// At the start of each word, the first that fits applies.
constexpr translation cuda_words[] = {
    {"second.wait_for(first.record())", "cudaEventRecord, then cudaStreamWaitEvent"},
    {"Wait for its queue, or for an event after it,",
     "First call cudaDeviceSynchronize, or wait for its stream or an event,"},
    {"Put a barrier between them, or make both atomic. Lanes",
     "Put __syncwarp() between them, or make both atomic. Lanes"},
    {"the size of the local memory",
     "the array's size. That of an extern one is the launch's third parameter, in bytes"},
    {"Put a barrier between them, or make both atomic. It must be a barrier of the whole group",
     "Put __syncthreads() between them, or make both atomic"},
    {"In divergent code, use a sub-group's subset()", "In divergent code, pass a mask of the lanes that do"},
    {"Put the data in a buffer", "Put the data in memory from cudaMalloc"},
    {"Use download() or copy(), or make the buffer pinned or managed", "Use cudaMemcpy, or cudaMallocManaged"},
    {"A view or pointer does not keep its buffer alive. Before a buffer goes, its own queue must wait_for any other "
     "that uses it",
     "Free memory only after the last work that uses it"},
    {"make the atomic write a release, or put a release fence before it", "put __threadfence() before the atomic"},
    {"An item", "A thread"},
    {"an item", "a thread"},
    {"a local memory argument", "dynamic __shared__ memory"},
    {"local memory", "__shared__ memory"},
    {"local variable", "__shared__ variable"},
    {"the root group's group_barrier", "grid.sync()"},
    {"group_barrier", "a barrier"},
    {"sub-group", "warp"},
    {"sub_group", "warp"},
    {"work_group", "block"},
    {"group", "block"},
    {"Group", "Block"},
    {"item", "thread"},
    {"queued", "queued"},
    {"queue", "stream"},
};

constexpr translation sycl_words[] = {
    {"Order the queues with an event: second.wait_for(first.record())",
     "A queue runs its commands in any order, unless it is in_order. Make the later one depend on the earlier's event"},
    {"In divergent code, use a sub-group's subset()", "In divergent code, use a ballot_group"},
    {"Put the data in a buffer", "Put the data in a buffer or in USM"},
    {"Use download() or copy(), or make the buffer pinned or managed", "Use memcpy, or malloc_shared"},
    {"A view or pointer does not keep its buffer alive. Before a buffer goes, its own queue must wait_for any other "
     "that uses it",
     "Free memory only after the last command that uses it, and require each placeholder accessor"},
    {"Launch the kernel on heddle::cooperative(grid)", "Give the kernel the property use_root_sync"},
    {"A flat kernel's items", "The items of a range"},
    {"the view's extent", "the accessor's range"},
    {"a local memory argument", "local memory"},
};

}  // namespace

void use_cuda_words() { has_cuda_words = true; }
void use_sycl_words() { has_sycl_words = true; }
bool speaks_cuda() { return has_cuda_words; }

std::string worded(std::string_view phrase) {
  if (!speaks_cuda() && !has_sycl_words) return std::string{phrase};
  using dictionary = std::span<const translation>;
  const dictionary words = speaks_cuda() ? dictionary{cuda_words} : dictionary{sycl_words};
  std::string text;
  while (!phrase.empty()) {
    const auto fits = [&](const translation& t) { return phrase.starts_with(t.from); };
    const auto found = std::ranges::find_if(words, fits);
    const bool starts_word = text.empty() || std::isalpha(static_cast<unsigned char>(text.back())) == 0;
    const std::string_view kept = phrase.substr(0, 1);
    const translation next = starts_word && found != words.end() ? *found : translation{kept, kept};
    text += next.to;
    phrase.remove_prefix(next.from.size());
  }
  return text;
}

}  // namespace heddle::detail::check
