// Threads that rely on running side by side, which on one core they do not.
//
//     while (atomicAdd(flag, 0) == 0) {}    ->    while (atomicAdd(flag, 0) == 0) spin(); end_wait();
//     sums[t] = x;  (volatile)              ->    lock_step(); sums[t] = x; lock_step();
#include <heddle_cuda/primitives.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include "lowering.hpp"

namespace heddle::cuda_lowering {
namespace {

bool may_reach(Function& root, function_ref<bool(const Instruction&)> test) {
  return any_of(reachable_from(root), [&](const Function* f) { return any_of(instructions(*f), test); });
}

bool is_volatile_access(const Instruction& i) {
  return isa<LoadInst, StoreInst>(i) && i.isVolatile() &&
         !isa<AllocaInst>(getUnderlyingObject(getLoadStorePointerOperand(&i)));
}

/// Whether `i` may change more than the thread's own variables.
bool has_effect(const Instruction& i) {
  const auto by_itself = [](const Instruction& j) {
    const bool is_own = isa<StoreInst>(j) && isa<AllocaInst>(getUnderlyingObject(getLoadStorePointerOperand(&j)));
    const Function* const callee = isa<CallInst>(j) ? cast<CallInst>(j).getCalledFunction() : nullptr;
    return j.mayWriteToMemory() && !is_own && !j.isLifetimeStartOrEnd() && !calls_primitive(j, "thread_rank") &&
           (callee == nullptr || callee->isDeclaration());
  };
  Function* const callee = isa<CallInst>(i) ? cast<CallInst>(i).getCalledFunction() : nullptr;
  return by_itself(i) || (callee != nullptr && may_reach(*callee, by_itself));
}

/// Whether `value` looks the same in each turn of `loop`. A plain load from a fixed place is taken to.
bool stays_the_same(const Value& value, const Loop* loop, int depth = 8) {
  const auto* const i = dyn_cast<Instruction>(&value);
  if (i == nullptr || (loop != nullptr && !loop->contains(i))) return true;
  if (depth == 0 || isa<PHINode>(i) || i->isVolatile() || has_effect(*i)) return false;
  return all_of(i->operands(), [&](const Value* operand) { return stays_the_same(*operand, loop, depth - 1); });
}

bool decides_a_branch(const Instruction& start, const Loop& loop) {
  SetVector<const Instruction*> affected;
  affected.insert(&start);
  for (std::size_t next = 0; next < affected.size(); ++next) {
    const Instruction& i = *affected[next];
    if (i.isTerminator()) return true;
    if (isa<StoreInst>(i) && isa<AllocaInst>(getLoadStorePointerOperand(&i))) return true;  // in unoptimised code
    for (const User* user : i.users()) {
      if (loop.contains(cast<Instruction>(user))) affected.insert(cast<Instruction>(user));
    }
  }
  return false;
}

/// Finds the operations by which a thread looks, again and again, for another's progress. Retrying a compare-and-swap
/// with the value that it found is none, nor is drawing tickets from a counter.
class poll_finder {
public:
  explicit poll_finder(Module& m) {
    for (bool grew = true; grew;) {
      grew = false;
      for (Function& f : m) {
        const auto polls = [&](const Instruction& i) { return is_poll(i, nullptr); };
        if (!f.getReturnType()->isVoidTy() && any_of(instructions(f), polls)) grew |= polling_.insert(&f).second;
      }
    }
  }

  /// With no `loop`, for one around a call of its function.
  bool is_poll(const Instruction& i, const Loop* loop) const {
    using enum detail::cuda_front::operation;
    const auto same = [&](const Value* v) { return stays_the_same(*v, loop); };
    if (isa<LoadInst>(i)) return (is_volatile_access(i) || i.isAtomic()) && same(i.getOperand(0));
    if (isa<AtomicCmpXchgInst>(i)) return same(i.getOperand(0)) && same(i.getOperand(2));
    if (const auto* const update = dyn_cast<AtomicRMWInst>(&i)) {
      const auto* const operand = dyn_cast<Constant>(update->getValOperand());
      const bool draws_tickets = is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, update->getOperation()) &&
                                 (operand == nullptr || !operand->isNullValue());
      return !draws_tickets && all_of(i.operands(), same);
    }
    const auto* const site = dyn_cast<CallInst>(&i);
    if (site == nullptr) return false;
    if (calls_primitive(i, "atomic_swap_if")) return same(i.getOperand(0)) && same(i.getOperand(1));
    if (calls_primitive(i, "atomic_fetch")) {
      const auto is = [&](auto op) {
        return site->getCalledFunction()->getName().contains("9operationE" + std::to_string(static_cast<int>(op)));
      };
      const auto* const operand = dyn_cast<Constant>(i.getOperand(1));
      const bool only_reads = site->getFunction()->hasOptNone() || (operand != nullptr && operand->isNullValue());
      return same(i.getOperand(0)) && (only_reads || ((is(exchange) || is(bit_or)) && same(i.getOperand(1))));
    }
    return polling_.contains(site->getCalledFunction()) && all_of(site->args(), same);
  }

private:
  SmallPtrSet<const Function*, 8> polling_;
};

void call_before(Instruction& next, StringRef function) {
  IRBuilder<> at{&next};
  call(at, function, at.getVoidTy());
}

void call_between_turns(const Loop& loop, StringRef function) {
  SmallVector<BasicBlock*> latches;
  loop.getLoopLatches(latches);
  for (BasicBlock* latch : latches) call_before(*latch->getTerminator(), function);
}

/// Whether a turn of `loop` may do more than look at memory.
bool does_work(const Loop& loop, const poll_finder& polls) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return any_of(*block, [&](const Instruction& i) {
      const bool only_pauses = calls_primitive(i, "fence") || calls_primitive(i, "yield") || isa<FenceInst>(i);
      return has_effect(i) && !only_pauses && !polls.is_poll(i, &loop);
    });
  });
}

/// The runtime ends a kernel whose threads only spin, once no such loop has ended for long.
void yield_in(const Loop& loop, const poll_finder& polls) {
  call_between_turns(loop, does_work(loop, polls) ? "heddle_cuda_yield" : "heddle_cuda_spin");
  SmallVector<BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock* exit : exits) call_before(*exit->getFirstInsertionPt(), "heddle_cuda_end_wait");
}

/// Gives whether any loop may wait for another block with no grid.sync(). One with a barrier may pass on what it polls
/// through shared memory.
bool yield_in_waiting_loops(Function& f, const poll_finder& polls) {
  const DominatorTree dominators{f};
  const LoopInfo loops{dominators};
  bool spins = false;
  SmallVector<const Loop*> waiting;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    bool has_poll = false, waits = false, has_barrier = false, has_grid_barrier = false;
    for (const BasicBlock* block : loop->blocks()) {
      for (const Instruction& i : *block) {
        const bool is_poll = loops.getLoopFor(block) == loop && polls.is_poll(i, loop);
        has_poll |= is_poll;
        waits |= is_poll && decides_a_branch(i, *loop);
        has_grid_barrier |= calls_primitive(i, "grid_barrier");
        has_barrier |= calls_primitive(i, "block_barrier") || calls_primitive(i, "block_count");
      }
    }
    spins |= (has_barrier ? has_poll : waits) && !has_grid_barrier;
    if (waits && !has_barrier) waiting.push_back(loop);
  }
  for (const Loop* loop : waiting) yield_in(*loop, polls);
  return spins;
}

/// Whether `i` may see what another thread has just written.
bool reads_shared_state(const Instruction& i) {
  const auto directly = [](const Instruction& j) {
    return (isa<LoadInst>(j) && is_volatile_access(j)) || (j.isAtomic() && !j.getType()->isVoidTy()) ||
           calls_primitive(j, "atomic_fetch") || calls_primitive(j, "atomic_swap_if");
  };
  Function* const callee = isa<CallInst>(i) && !i.use_empty() ? cast<CallInst>(i).getCalledFunction() : nullptr;
  return directly(i) || (callee != nullptr && may_reach(*callee, directly));
}

bool yields(const Instruction& i) {
  const auto* const site = dyn_cast<CallInst>(&i);
  const StringRef callee = site != nullptr ? site->getCalledOperand()->getName() : "";
  return callee == "heddle_cuda_yield" || callee == "heddle_cuda_spin" || calls_primitive(i, "yield");
}

/// For a kernel in which a thread may yield while it holds a lock. A loop that tries other locks in each turn, as a
/// walk through a tree does, must then let that thread go on.
void share_the_core(Function& f) {
  const DominatorTree dominators{f};
  const LoopInfo loops{dominators};
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    bool retries = false, has_yield = false;
    for (const BasicBlock* block : loop->blocks()) {
      if (loops.getLoopFor(block) != loop) continue;
      has_yield |= any_of(*block, yields);
      retries |=
          any_of(*block, [&](const Instruction& i) { return reads_shared_state(i) && decides_a_branch(i, *loop); });
    }
    if (retries && !has_yield) call_between_turns(*loop, "heddle_cuda_yield_on_fibers");
  }
}

void keep_in_lock_step(StoreInst& store) {
  call_before(*store.getNextNode(), "heddle_cuda_lock_step");
  call_before(store, "heddle_cuda_lock_step");
}

/// device/lowered.cpp says what the checker takes a volatile access for.
void show_to_checker(Instruction& access, bool kernel_synchronises) {
  Type* const type = getLoadStoreType(&access);
  const std::uint64_t bits = access.getModule()->getDataLayout().getTypeSizeInBits(type);
  if (!type->isSingleValueType() || !is_contained({8U, 16U, 32U, 64U}, bits)) return;
  IRBuilder<> at{&access};
  Value* const address = getLoadStorePointerOperand(&access);
  Value* const synchronises = at.getInt1(kernel_synchronises);
  if (isa<LoadInst>(access)) {
    Value* const word =
        call(at, "heddle_cuda_load_" + std::to_string(bits), at.getIntNTy(bits), {address, synchronises});
    access.replaceAllUsesWith(at.CreateBitOrPointerCast(word, type));
  } else {
    Value* const word = at.CreateBitOrPointerCast(access.getOperand(0), at.getIntNTy(bits));
    call(at, "heddle_cuda_store_" + std::to_string(bits), at.getVoidTy(), {address, word, synchronises});
  }
  access.eraseFromParent();
}

/// The plain reads of the word that `swap` tries to change: through its pointer, or those that its guess comes from.
SetVector<LoadInst*> first_guesses(CallInst& swap) {
  SetVector<Value*> sources;
  sources.insert(swap.getArgOperand(1));
  for (std::size_t next = 0; next < sources.size(); ++next) {
    if (!isa<PHINode, CastInst, FreezeInst>(sources[next])) continue;
    for (Value* operand : cast<Instruction>(sources[next])->operands()) sources.insert(operand);
  }
  Value* const word = swap.getArgOperand(0);
  SetVector<LoadInst*> reads;
  for (LoadInst* read : all_in<LoadInst>(*swap.getFunction())) {
    Value* const from = read->getPointerOperand();
    const auto object = [](Value* address) {  // a pointer that is kept in memory is loaded anew for each use
      Value* const found = getUnderlyingObject(address);
      return isa<LoadInst>(found) ? nullptr : found;
    };
    const bool is_guess = from == word || (sources.contains(read) && object(from) == object(word));
    if (is_guess && read->isSimple()) reads.insert(read);
  }
  return reads;
}

/// A loop of atomicCAS starts from a plain read, as CUDA's own guide has it. A stale value only costs a turn.
void accept_first_guesses(Function& f) {
  SetVector<LoadInst*> reads;
  for (CallInst* site : all_in<CallInst>(f)) {
    if (calls_primitive(*site, "atomic_swap_if")) reads.set_union(first_guesses(*site));
  }
  for (LoadInst* read : reads) show_to_checker(*read, true);
}

/// The block that draws the last ticket resets the counter with a plain store, as CUDA's own guide has it.
void accept_resets_of_counters(Function& f) {
  SetVector<StoreInst*> resets;
  for (const CallInst* ticket : all_in<CallInst>(f)) {
    if (!calls_primitive(*ticket, "atomic_fetch") || ticket->use_empty()) continue;
    for (StoreInst* store : all_in<StoreInst>(f)) {
      const auto* const value = dyn_cast<Constant>(store->getValueOperand());
      if (store->isSimple() && value != nullptr && value->isNullValue() &&
          getUnderlyingObject(store->getPointerOperand()) == getUnderlyingObject(ticket->getArgOperand(0)) &&
          isPotentiallyReachable(ticket, store)) {
        resets.insert(store);
      }
    }
  }
  for (StoreInst* store : resets) show_to_checker(*store, true);
}

}  // namespace

void lower_waiting(unit& file) {
  const poll_finder polls{*file.device};
  SmallPtrSet<const Function*, 8> spinning;
  for (Function& f : *file.device) {
    if (!f.isDeclaration() && yield_in_waiting_loops(f, polls)) spinning.insert(&f);
  }

  SetVector<Function*> synchronising, yielding;
  for (kernel& k : file.kernels) {
    const SetVector<Function*> code = reachable_from(*k.function);
    k.spins = any_of(code, [&](const Function* f) { return spinning.contains(f); });
    const bool may_yield = may_reach(*k.function, yields);
    if (may_yield) yielding.set_union(code);
    if (may_yield || may_reach(*k.function, [](const Instruction& i) { return calls_primitive(i, "fence"); }))
      synchronising.set_union(code);
  }
  for (Function* f : yielding) {
    if (!f->isDeclaration()) share_the_core(*f);
  }
  for (Function& f : *file.device) {
    if (file.is_checked) accept_first_guesses(f);
    if (file.is_checked && synchronising.contains(&f)) accept_resets_of_counters(f);
    for (Instruction* access : all_in<Instruction>(f)) {
      if (!is_volatile_access(*access)) continue;
      if (auto* const store = dyn_cast<StoreInst>(access)) keep_in_lock_step(*store);
      if (file.is_checked) show_to_checker(*access, synchronising.contains(&f));
    }
  }
}

}  // namespace heddle::cuda_lowering
