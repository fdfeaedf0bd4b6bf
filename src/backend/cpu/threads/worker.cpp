#include "backend/cpu/threads/worker.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <heddle/host/launch_info.hpp>
#include <mutex>

#include "host/fault_log.hpp"
#include "host/text.hpp"

namespace heddle::detail::cpu {
namespace {

/// Holds the private_memory of a whole group, and any item that runs in the plain loop.
constexpr std::size_t least_worker_stack_bytes = std::size_t{64} << 20;

thread_local worker* running_worker = nullptr;

/// Programs and debuggers ignore it by default.
constexpr int interrupt_signal = SIGURG;

struct sigaction earlier_handlers[NSIG];

std::atomic<void (*)()> on_illegal_address{nullptr};

void take_over(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER;  // it may not return, so it must block nothing
  sigaction(signal, &action, &earlier_handlers[signal]);
}

/// Hands a signal that is none of a worker's business to whoever would have had it.
void pass_on(int signal, siginfo_t* info, void* machine_state) {
  const struct sigaction& earlier = earlier_handlers[signal];
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    if (signal == interrupt_signal) return;
    sigaction(signal, &earlier, nullptr);
    if (info->si_code <= 0) raise(signal);  // it was sent; a real fault repeats by itself
  } else if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, info, machine_state);
  } else {
    earlier.sa_handler(signal);
  }
}

/// A stack for the handler, as the one that overflowed has no room. A thread that has its own keeps that.
class signal_stack {
public:
  signal_stack() {
    stack_t present{};
    if (sigaltstack(nullptr, &present) != 0 || (present.ss_flags & SS_DISABLE) == 0) return;
    stack_t own{};
    own.ss_sp = stack_.emplace(std::size_t{256} << 10).bottom();
    own.ss_size = stack_->size();
    sigaltstack(&own, nullptr);
  }
  signal_stack(const signal_stack&) = delete;
  signal_stack& operator=(const signal_stack&) = delete;
  ~signal_stack() {
    stack_t none{};
    none.ss_flags = SS_DISABLE;
    if (stack_) sigaltstack(&none, nullptr);
  }

private:
  std::optional<stack> stack_;
};

}  // namespace

error kernel_failure::in_kernel(const char* signature) const {
  return {code, concat("kernel ", kernel_name(signature), ": ", message)};
}

worker::worker() {}  // NOLINT(modernize-use-equals-default): leaves the local memory untouched until its thread uses it

worker& worker::current() { return *running_worker; }

std::optional<kernel_failure> worker::run(const job& work) {
  start(work);
  std::optional<kernel_failure> failure = enter();
  fibers_.release_stacks();
  return failure;
}

std::optional<kernel_failure> worker::take_turn(const job& work, resident_group& group) {
  if (resident_ != &group) {
    if (resident_ != nullptr && resident_->waits_at != nullptr) {
      resident_->saved.add(own_);
      fibers_.move_to(resident_->saved, *stack_, own_);  // NOLINT(bugprone-unchecked-optional-access)
    }
    fibers_.reset();
    group.saved.restore();
    resident_ = &group;
  }
  if (std::exchange(group.waits_at, nullptr) == nullptr) start(work);
  return enter();
}

void worker::end_turn(const char* waits_at) {
  resident_->waits_at = waits_at;
  on_own_stacks_.store(false, std::memory_order_relaxed);
  own_.switch_to(caller_);
  on_own_stacks_.store(true, std::memory_order_relaxed);
}

void worker::release_groups() {
  resident_ = nullptr;
  fibers_.release_stacks();
}

void worker::start(const job& work) {
  const std::size_t stack_bytes = std::max(least_worker_stack_bytes, work.item_stack_bytes);
  if (!stack_ || stack_->size() < stack_bytes) stack_.emplace(stack_bytes);

  job_ = work;
  own_.prepare<main>(*stack_, this);
}

std::optional<kernel_failure> worker::enter() {
  catch_overflows_on_this_thread();
  catch_exit_on_this_thread();
  running_worker = this;
  caller_.switch_to(own_);
  running_worker = nullptr;

  if (overflowed_ != nullptr) failure_ = overflow_failure();
  overflowed_ = nullptr;
  if (illegal_address_) failure_ = {errc::kernel_fault, concat("it touched the illegal address ", *illegal_address_)};
  illegal_address_.reset();
  return std::exchange(failure_, std::nullopt);
}

context& worker::main(void* self) {
  auto& w = *static_cast<worker*>(self);
  w.on_own_stacks_.store(true, std::memory_order_relaxed);
  contain([&] { w.job_.run(w.job_.argument, w.local_); });
  w.fibers_.end_fibers();
  w.on_own_stacks_.store(false, std::memory_order_relaxed);
  return w.caller_;
}

void worker::abandon() {
  on_own_stacks_ = false;
  own_.switch_to(caller_);
  __builtin_unreachable();
}

void worker::abandon_from_handler(void* machine_state) {
  // ThreadSanitizer blocks all signals during a handler, whatever it was asked for.
  pthread_sigmask(SIG_SETMASK, &static_cast<ucontext_t*>(machine_state)->uc_sigmask, nullptr);
  abandon();
}

void worker::keep_current_exception() {
  try {
    throw;
  } catch (const kernel_failure& failure) {
    failure_ = failure;
  } catch (const error& e) {
    failure_ = {e.code(), e.what()};
  } catch (...) {
    failure_ = {errc::kernel_fault, "it threw an exception: " + current_exception_text()};
  }
}

kernel_failure worker::overflow_failure() const {
  const std::string who =
      overflowed_ == &*stack_ ? "it" : concat("item ", fibers_.running_item(), " of group ", fibers_.running_group());
  return {errc::stack_overflow, concat("stack overflow: ", who, " needs more than ", overflowed_->size() >> 10,
                                       " KiB; raise that with HEDDLE_CPU_STACK_SIZE or heddle::set_cpu_stack_size")};
}

void worker::on_memory_fault(int signal, siginfo_t* info, void* machine_state) {
  if (worker* const w = running_worker; w != nullptr && info->si_code > 0) {
    w->overflowed_ = w->stack_->guards(info->si_addr) ? &*w->stack_ : w->fibers_.overflowed_stack(info->si_addr);
    if (w->overflowed_ != nullptr) w->abandon_from_handler(machine_state);
    if (const auto notify = on_illegal_address.load()) {
      notify();
      w->illegal_address_ = info->si_addr;
      w->abandon_from_handler(machine_state);
    }
  }
  pass_on(signal, info, machine_state);
}

void worker::contain_memory_faults(void (*notify)()) { on_illegal_address = notify; }

void worker::catch_overflows_on_this_thread() {
  [[maybe_unused]] static const bool installed = [] {
    take_over(SIGSEGV, on_memory_fault);
    take_over(SIGBUS, on_memory_fault);
    return true;
  }();
  thread_local const signal_stack for_this_thread;
}

/// Ends the process at once: other threads still run the kernel, and a static queue would wait for this one for ever.
void worker::on_exit_from_kernel(int status, void* self) {
  static std::mutex one_message;
  one_message.lock();
  const char* const signature = static_cast<worker*>(self)->job_.signature;
  const std::string who = signature != nullptr ? "kernel " + kernel_name(signature) : "a kernel";
  std::fprintf(stderr,
               "heddle: %s called exit(%d) on the CPU. nvcc compiles each host call of a __device__ function, such as "
               "atomicAdd, to exit(1): use heddle's own, such as atomic_ref, or guard the call with __CUDA_ARCH__\n",
               who.c_str(), status);
  std::fflush(nullptr);
  std::_Exit(status);
}

/// `exit` destroys the calling thread's objects before anything else, and then calls the newest handler first.
void worker::catch_exit_on_this_thread() {
  struct guard {
    ~guard() {
      if (running_worker != nullptr) on_exit(on_exit_from_kernel, running_worker);
    }
  };
  thread_local const guard for_this_thread;
}

void worker::on_interrupt(int signal, siginfo_t* info, void* machine_state) {
  if (worker* const w = running_worker; w != nullptr && w->on_own_stacks_ && *w->job_.given_up)
    w->abandon_from_handler(machine_state);
  pass_on(signal, info, machine_state);
}

void worker::interrupt(pthread_t thread) {
  static std::once_flag installed;
  std::call_once(installed, take_over, interrupt_signal, on_interrupt);
  pthread_kill(thread, interrupt_signal);
}

void fail(errc code, const char* format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  std::string message = text;
  if (message.ends_with('\n')) message.pop_back();
  if (running_worker == nullptr) throw error{code, message};
  throw kernel_failure{code, message};
}

bool is_local(const void* address) noexcept { return worker::current().is_local(address); }

}  // namespace heddle::detail::cpu
