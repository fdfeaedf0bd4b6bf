#include "kernel/regions.hpp"

#include <llvm/ADT/DepthFirstIterator.h>

#include "kernel/idle_items.hpp"
#include "kernel/inductions.hpp"
#include "kernel/live_values.hpp"
#include "kernel/private_memory.hpp"
#include "kernel/signature.hpp"

namespace heddle::pass {
namespace {

/// Half of a worker's stack.
constexpr std::uint64_t most_frame_bytes = 32 << 20;

using block_set = df_iterator_default_set<const BasicBlock*>;

template <class Blocks>
block_set blocks_after(const Blocks& starts) {
  block_set reached;
  for (const BasicBlock* start : starts) for_each(depth_first_ext(start, reached), [](const BasicBlock*) {});
  return reached;
}

template <class Blocks>
block_set blocks_before(const Blocks& ends) {
  block_set reached;
  for (const BasicBlock* end : ends) for_each(inverse_depth_first_ext(end, reached), [](const BasicBlock*) {});
  return reached;
}

SmallVector<barrier_edge> split_at(ArrayRef<CallBase*> barriers) {
  SmallVector<barrier_edge> edges;
  for (CallBase* barrier : barriers) {
    BasicBlock* const after = barrier->getParent()->splitBasicBlock(barrier->getNextNode(), "resume");
    after->splitBasicBlock(after->begin());
    edges.push_back({after});
  }
  return edges;
}

Value* frame_address(Function& f, std::uint64_t offset) {
  IRBuilder<> builder{&*f.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()};
  return builder.Insert(
      GetElementPtrInst::CreateInBounds(builder.getInt8Ty(), get(f, parameter::frame), builder.getInt64(offset)));
}

/// Moves to the frame the collectives' scratch, and the variables that may hold something across a barrier.
void move_to_frame(Function& f, ArrayRef<barrier_edge> barriers, group_memory& memory) {
  for (CallBase* scratch : calls_of(marker::group_scratch, f)) {
    const std::uint64_t bytes = cast<ConstantInt>(scratch->getArgOperand(0))->getZExtValue();
    replace(*scratch, frame_address(f, memory.frame.add(bytes, Align{128})));
  }
  SmallVector<AllocaInst*> kept;
  for (AllocaInst* variable : all_of_type<AllocaInst>(f)) {
    SmallVector<Instruction*> uses;
    const bool escapes = !find_uses(*variable, uses);
    const auto blocks = map_range(uses, [](const Instruction* use) { return use->getParent(); });
    const block_set after_a_use = blocks_after(blocks), before_a_use = blocks_before(blocks);
    if (any_of(barriers, [&](const barrier_edge& barrier) {
          return after_a_use.contains(barrier.before()) && (escapes || before_a_use.contains(barrier.after));
        })) {
      kept.push_back(variable);
    }
  }
  for (AllocaInst* variable : kept) {
    const std::uint64_t offset =
        memory.frame.add(bytes_for_copies(*variable, memory.pitch), std::max(variable->getAlign(), Align{64}));
    spread_over_items(*variable, frame_address(f, offset), get(f, parameter::linear), memory.pitch);
  }
}

/// A barrier that some items may wait at while others are on their way to another, or null.
const CallBase* find_irregular(ArrayRef<CallBase*> barriers, const schedule& order) {
  const block_set before_a_barrier =
      blocks_before(map_range(barriers, [](const CallBase* call) { return call->getParent(); }));
  const auto found = find_if(barriers, [&](const CallBase* barrier) {
    return any_of(order.steps()[order.step_of(barrier->getParent())].waiting.set_bits(),
                  [&](unsigned step) { return before_a_barrier.contains(order.steps()[step].block); });
  });
  return found != barriers.end() ? *found : nullptr;
}

/// Moves `kernel` into a function that starts after the barrier that its selector names, and returns at the next.
Function* make_resumable(Function& kernel, ArrayRef<barrier_edge> barriers) {
  Function* const f = new_function(kernel, Type::getInt32Ty(kernel.getContext()), "heddle.resumable");
  BasicBlock *const entry = &f->getEntryBlock(), *const start = &kernel.getEntryBlock();
  f->splice(f->end(), &kernel);
  for (const auto& [old, fresh] : zip(kernel.args(), f->args())) old.replaceAllUsesWith(&fresh);
  for (AllocaInst* variable : all_of_type<AllocaInst>(*f)) variable->moveBefore(*entry, entry->end());

  IRBuilder<> builder{entry};
  SwitchInst* const resume = builder.CreateSwitch(get(*f, parameter::selector), start);
  for (ReturnInst* end : all_of_type<ReturnInst>(*f)) replace(*end, IRBuilder<>{end}.CreateRet(builder.getInt32(0)));
  for (const auto& [index, barrier] : enumerate(barriers)) {
    Instruction* const branch = barrier.before()->getTerminator();
    replace(*branch, IRBuilder<>{branch}.CreateRet(builder.getInt32(index + 1)));
    resume->addCase(builder.getInt32(index + 1), barrier.after);
  }
  for (CallBase* barrier : calls_of(marker::group_barrier, *f)) barrier->eraseFromParent();
  return f;
}

region extract_region(Function& resumable, unsigned number, const BasicBlock* start, optimiser optimise) {
  region result{new_function(resumable, resumable.getReturnType(), "heddle.region"), {}};
  for (const BasicBlock* block : depth_first(start)) {
    const auto* end = dyn_cast<ReturnInst>(block->getTerminator());
    if (end == nullptr) continue;
    const unsigned exit = cast<ConstantInt>(end->getReturnValue())->getZExtValue();
    if (!is_contained(result.exits, exit)) result.exits.push_back(exit);
  }

  Function& body = *result.body;
  IRBuilder<> builder{&body.getEntryBlock()};
  arguments passed{body};
  passed[parameter::selector] = builder.getInt32(number);
  CallInst* const call = passed.call(builder, resumable);
  builder.CreateRet(call);
  inline_call(*call);

  optimise(body, "simplifycfg,sroa<modify-cfg>,early-cse");
  drop_unchanged_saves(body);
  optimise(body, "instcombine<no-verify-fixpoint>,adce,simplifycfg,mergereturn");
  canonicalise_loops(body, optimise);

  const shapes in_group{body, ids_of(body)};
  result.is_tracked = result.exits.size() > 1 && any_of(all_of_type<ReturnInst>(body), [&](const ReturnInst* end) {
                        return !in_group.is_uniform(end->getReturnValue());
                      });
  result.has_lane_collectives = any_of(instructions(body), is_lane_collective);
  return result;
}

void mask_regions_after(MutableArrayRef<region> regions, const region& tracked) {
  for (const unsigned exit : tracked.exits) {
    if (exit != 0 && !std::exchange(regions[exit].is_masked, true)) mask_regions_after(regions, regions[exit]);
  }
}

}  // namespace

cut_kernel cut_at_barriers(const whole_kernel& kernel, const kernel_description& description, optimiser optimise) {
  Function& f = *kernel.body;
  cut_kernel cut;
  cut.has_cuda_rules = kernel.has_cuda_rules;
  const SmallVector<CallBase*> scratches = calls_of(marker::group_scratch, f);
  const DebugLoc group_collective = scratches.empty() ? DebugLoc{} : scratches.front()->getDebugLoc();
  // One line more than whole pages, so that the rows of a private array fall in different cache sets.
  group_memory memory{static_cast<unsigned>(alignTo(description.capacity, 32)) + 16, {}, {sizeof(region_outcome)}};

  split_inductions(f, optimise);
  const SmallVector<CallBase*> barriers = calls_of(marker::group_barrier, f);
  const SmallVector<barrier_edge> edges = split_at(barriers);
  move_to_frame(f, edges, memory);
  canonicalise_loops(f, optimise);
  const shapes in_group{f, ids_of(f)};
  const CallBase* irregular = find_irregular(barriers, in_group.schedule());
  const DebugLoc irregular_at = irregular != nullptr ? irregular->getDebugLoc() : DebugLoc{};
  const bool is_regular = irregular == nullptr;
  BitVector may_be_missed(edges.size() + 1);  // by items that have returned
  for (const auto& [index, barrier] : enumerate(barriers)) {
    may_be_missed[index + 1] =
        in_group.schedule().steps()[in_group.schedule().step_of(barrier->getParent())].waiting.any();
  }
  carry_live_values(f, edges, is_regular ? &in_group : nullptr, description.width, memory);
  cut.frame_bytes = memory.frame.bytes;
  cut.saved_bytes = memory.saved.bytes;
  for (CallBase* barrier : barriers) cut.barrier_names.push_back(cast<Constant>(barrier->getArgOperand(0)));

  const BasicBlock* start = &f.getEntryBlock();
  Function* const resumable = make_resumable(f, edges);
  for (const unsigned number : seq<unsigned>(edges.size() + 1)) {
    cut.regions.push_back(extract_region(*resumable, number, number == 0 ? start : edges[number - 1].after, optimise));
    region& r = cut.regions.back();
    r.is_tracked =
        !is_regular || (r.is_tracked && any_of(r.exits, [&](unsigned exit) { return may_be_missed.test(exit); }));
  }
  resumable->eraseFromParent();

  for (const region& r : cut.regions) {
    if (r.is_tracked && (!is_regular || kernel.has_cuda_rules)) mask_regions_after(cut.regions, r);
  }
  for (region& r : cut.regions) {
    if (!r.is_tracked) find_idle_items(r);
  }

  // CUDA's rules leave no error to catch these by.
  if (kernel.has_cuda_rules && !scratches.empty() && any_of(cut.regions, std::mem_fn(&region::is_masked))) {
    cut.needs_fibers = {"threads may have returned before this collective", group_collective};
  } else if (kernel.has_cuda_rules && !is_regular && any_of(cut.regions, std::mem_fn(&region::has_lane_collectives))) {
    cut.needs_fibers = {"a warp's threads may wait at different barriers, and then need each other", irregular_at};
  } else if (cut.frame_bytes > most_frame_bytes) {
    cut.needs_fibers = {"the items keep more than 32 MiB across barriers", {}};
  }
  return cut;
}

}  // namespace heddle::pass
