#include "backend/cpu/fibers/context.hpp"

#include <cstdint>

// This file is never instrumented: while it runs, a sanitizer's idea of the stack and the real one differ.
namespace heddle::detail::cpu {

void context::prepare_announced(stack& on, body run, void* argument) {
  record_ = &on.record();
  record_->begin_fiber(on.bottom(), on.top());
  struct alignas(16) start {
    body run;
    void* argument;
  };
  start* const first = reinterpret_cast<start*>(on.top()) - 1;
  *first = {run, argument};
  const auto entry = [](void* s) {
    sanitizers::arrive();
    context& next = static_cast<start*>(s)->run(static_cast<start*>(s)->argument);
    context finished;
    sanitizers::running_stack().end_fiber();
    finished.switch_announced(next);
  };
  lay_out(on.bottom(), reinterpret_cast<std::byte*>(first), entry, first);
}

void context::switch_announced(context& next) {
  record_ = &sanitizers::running_stack();
  sanitizers::depart_for(*next.record_);
#ifdef HEDDLE_USE_UCONTEXT
  // AddressSanitizer's own swapcontext would wipe what it knows of the next stack.
  volatile bool resumed = false;
  note_stack_pointer();
  getcontext(&state_);
  if (!resumed) {
    resumed = true;
    setcontext(&next.state_);
  }
#else
  heddle_switch_stack(&stack_pointer_, next.stack_pointer_);
#endif
  sanitizers::arrive();
}

}  // namespace heddle::detail::cpu

#ifdef HEDDLE_USE_UCONTEXT

namespace heddle::detail::cpu {

void context::start(unsigned high, unsigned low) {
  const auto address = static_cast<std::uintptr_t>(std::uint64_t{high} << 32 | low);
  const auto* const self = reinterpret_cast<context*>(address);  // NOLINT(performance-no-int-to-ptr)
  self->entry_(self->argument_);
}

void context::lay_out(std::byte* bottom, std::byte* top, void (*entry)(void*), void* argument) {
  entry_ = entry;
  argument_ = argument;
  getcontext(&state_);
  state_.uc_stack.ss_sp = bottom;
  state_.uc_stack.ss_size = static_cast<std::size_t>(top - bottom);
  state_.uc_link = nullptr;
  const std::uint64_t address = reinterpret_cast<std::uintptr_t>(this);  // makecontext passes only ints
  makecontext(&state_, reinterpret_cast<void (*)()>(start), 2, static_cast<unsigned>(address >> 32),
              static_cast<unsigned>(address));
}

}  // namespace heddle::detail::cpu

#else

// A switch saves the registers that a call preserves, and nothing else: kernels share one floating-point environment.
// It leaves by a jump, which predicts well as all items of a group wait in the same place. A return would be predicted
// to go back to the fiber that just left.
extern "C" [[gnu::visibility("hidden")]] void heddle_start_fiber();

#ifdef __x86_64__
asm(R"(
  .pushsection .text
  .globl heddle_switch_stack, heddle_start_fiber
  .hidden heddle_switch_stack, heddle_start_fiber
  .type heddle_switch_stack, @function
  .type heddle_start_fiber, @function
  .p2align 5
heddle_switch_stack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  pop %rcx
  jmp *%rcx
  .size heddle_switch_stack, . - heddle_switch_stack
heddle_start_fiber:
  .cfi_startproc
  .cfi_undefined rip
  mov %r14, %rdi
  call *%r15
  ud2
  .cfi_endproc
  .size heddle_start_fiber, . - heddle_start_fiber
  .popsection
)");
constexpr int frame_words = 7, frame_pointer_word = 5, resume_word = 6;
#else
asm(R"(
  .pushsection .text
  .globl heddle_switch_stack, heddle_start_fiber
  .hidden heddle_switch_stack, heddle_start_fiber
  .type heddle_switch_stack, %function
  .type heddle_start_fiber, %function
  .p2align 4
heddle_switch_stack:
  hint #34  // BTI's landing pad; a no-op without it
  stp x19, x20, [sp, #-160]!
  stp x21, x22, [sp, #16]; stp x23, x24, [sp, #32]; stp x25, x26, [sp, #48]
  stp x27, x28, [sp, #64]; stp x29, x30, [sp, #80]
  stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]; stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]
  mov x2, sp
  str x2, [x0]
  mov sp, x1
  ldp x21, x22, [sp, #16]; ldp x23, x24, [sp, #32]; ldp x25, x26, [sp, #48]
  ldp x27, x28, [sp, #64]; ldp x29, x30, [sp, #80]
  ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]; ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]
  ldp x19, x20, [sp], #160
  ret  // BTI allows no jump to a return address
  .size heddle_switch_stack, . - heddle_switch_stack
heddle_start_fiber:
  .cfi_startproc
  .cfi_undefined x30
  mov x0, x20
  blr x19
  brk #0
  .cfi_endproc
  .size heddle_start_fiber, . - heddle_start_fiber
  .popsection
)");
constexpr int frame_words = 20, frame_pointer_word = 10, resume_word = 11;
#endif

namespace heddle::detail::cpu {

/// Lays out what a switch pops: `entry` and `argument` land in the first two registers, for heddle_start_fiber.
void context::lay_out(std::byte*, std::byte* top, void (*entry)(void*), void* argument) {
  void** const frame = reinterpret_cast<void**>(top) - frame_words;
  frame[0] = reinterpret_cast<void*>(entry);
  frame[1] = argument;
  frame[frame_pointer_word] = nullptr;
  frame[resume_word] = reinterpret_cast<void*>(heddle_start_fiber);
  stack_pointer_ = static_cast<void*>(frame);
}

}  // namespace heddle::detail::cpu

#endif
