#include "widen/widen.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "analysis/spin_loops.hpp"
#include "analysis/split_collectives.hpp"
#include "kernel/private_memory.hpp"
#include "markers.hpp"
#include "widen/chosen_loads.hpp"
#include "widen/control_flow.hpp"
#include "widen/lanes.hpp"
#include "widen/longer_accesses.hpp"

namespace heddle::pass {
namespace {

constexpr std::uint64_t most_private_bytes = 8 << 20;

Argument& lane_of(Function& f) { return *f.getArg(f.arg_size() - 1); }

/// Leaves only scalars, and gives each lane its own variables.
Function& prepared(Function& f, unsigned lanes, optimiser optimise) {
  for (AllocaInst* variable : all_of_type<AllocaInst>(f)) {
    const Align alignment = std::max(variable->getAlign(), Align{64});
    Type* const copies = ArrayType::get(Type::getInt8Ty(f.getContext()), bytes_for_copies(*variable, lanes));
    spread_over_items(*variable, new_variable(f, copies, alignment), &lane_of(f), lanes);
  }
  expand_block_copies(f);
  optimise(f, "heddle-scalarise,early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg");
  canonicalise_loops(f, optimise);
  unroll_walks_along_rows(f, lane_of(f), lanes, optimise);
  merge_into_words(f, lane_of(f), lanes);
  split_chosen_loads(f, lane_of(f), lanes, optimise);

  // What `__restrict__` promises holds for each lane alone.
  for (Instruction* i : all_of_type<Instruction>(f)) {
    for (const auto kind : {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias}) i->setMetadata(kind, nullptr);
    if (isa<NoAliasScopeDeclInst>(i)) i->eraseFromParent();
  }
  return f;
}

}  // namespace

widener::widener(Function& scalar, unsigned lanes, target processor, optimiser optimise)
    : scalar_{prepared(scalar, lanes, optimise)},
      lanes_{lanes},
      target_{processor},
      optimise_{optimise},
      shapes_{scalar, lane_of(scalar), lanes},
      records_{scalar, shapes_, processor} {}

std::optional<obstacle> widener::find_obstacle() const {
  std::uint64_t private_bytes = 0;
  for (const Instruction& i : instructions(scalar_)) {
    if (const auto* variable = dyn_cast<AllocaInst>(&i)) private_bytes += bytes_for_copies(*variable, 1);
    if (private_bytes > most_private_bytes) return obstacle{"the lanes' arrays take more than 8 MiB", {}};
    if (!shapes_.is_uniform(&i) && !lanes::can_hold(i.getType())) {
      return obstacle{"this type does not fit in a vector", i.getDebugLoc()};
    }
  }
  // A sub-group that polls by loads waits for another group, as in a decoupled look-back.
  const bool acts_as_sub_group = any_of(instructions(scalar_), is_lane_collective);
  for (const Instruction* poll : find_polls(shapes_.schedule())) {
    if (acts_as_sub_group && isa<LoadInst>(poll)) continue;
    return obstacle{"this loop may wait for another lane", poll->getDebugLoc()};
  }
  return std::nullopt;
}

std::optional<obstacle> widener::find_split_collective() const { return pass::find_split_collective(scalar_, shapes_); }

Function* widener::widen() {
  Function* const wide = Function::Create(scalar_.getFunctionType(), GlobalValue::InternalLinkage,
                                          scalar_.getName() + ".wide", scalar_.getParent());
  wide->setAttributes(scalar_.getAttributes());
  lanes builder{*wide, shapes_, lanes_, target_};
  for (Argument& parameter : scalar_.args()) builder.set_scalar(&parameter, wide->getArg(parameter.getArgNo()));
  builder.set_scalar(&lane_of(scalar_), builder.getInt32(0));
  builder.on_missed_meeting = scalar_.getParent()->getFunction("heddle_fail_missed_meeting");
  if (builder.on_missed_meeting != nullptr) {
    builder.awaited = new_variable(*wide, builder.mask->getType());
    builder.CreateStore(Constant::getNullValue(builder.mask->getType()), builder.awaited);
  }
  widen_control_flow(builder, records_);
  EliminateUnreachableBlocks(*wide);
  optimise_(*wide, "mem2reg,instsimplify,adce");
  return wide;
}

}  // namespace heddle::pass
