#include "kernel/group_loops.hpp"

#include <llvm/IR/DIBuilder.h>

#include "kernel/signature.hpp"
#include "widen/line_loads.hpp"

namespace heddle::pass {
namespace {

/// The parameters of a group function.
constexpr parameter group_parameters[] = {parameter::launch, parameter::group, parameter::local, parameter::states,
                                          parameter::nx,     parameter::ny,    parameter::nz};

/// Lets profilers and debuggers show the kernel's lines.
DebugLoc attach_debug_info(Function& f, const Function& item) {
  DISubprogram* const model = item.getSubprogram();
  if (model == nullptr) return {};
  DIBuilder builder{*f.getParent(), true, model->getUnit()};
  DISubprogram* const own = builder.createFunction(
      model->getFile(), "heddle_run_group", f.getName(), model->getFile(), model->getLine(),
      builder.createSubroutineType(builder.getOrCreateTypeArray({})), model->getLine(), DINode::FlagArtificial,
      DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit | DISubprogram::SPFlagOptimized);
  builder.finalizeSubprogram(own);
  f.setSubprogram(own);
  return DILocation::get(f.getContext(), model->getLine(), 0, own);
}

Function* declare_group_function(Function& item, Function& model) {
  const auto types = to_vector(map_range(group_parameters, [&](parameter p) { return get(model, p)->getType(); }));
  const std::string name = (item.getName() + ".widened").str();
  Function* const f = Function::Create(FunctionType::get(model.getReturnType(), types, false),
                                       GlobalValue::InternalLinkage, name, item.getParent());
  f->addFnAttrs(AttrBuilder{f->getContext(), model.getAttributes().getFnAttrs()}
                    .addAttribute(Attribute::NoInline)  // inlined, it would be optimised twice
                    .addAttribute("min-legal-vector-width", "512")
                    .addAttribute("prefer-vector-width", "512")
                    .addAttribute("stack-probe-size", "65536"));  // the size of a stack's guard
  if (target::of(*f, 0).level == target::vectors::avx2) {  // or LLVM would branch on each lane of a masked gather
    f->addFnAttr("target-features", (f->getFnAttribute("target-features").getValueAsString() + ",+fast-gather").str());
  }
  for (const unsigned k : {0, 1}) {
    f->addParamAttrs(
        k, AttrBuilder{f->getContext(), item.getAttributes().getParamAttrs(k)}.addAttribute(Attribute::ReadOnly));
  }
  // With no barrier left, nothing else reaches the group's memory.
  for (const unsigned k : {0, 1, 2, 3}) f->addParamAttr(k, Attribute::NoAlias);
  return f;
}

class group_builder {
public:
  group_builder(Function& f, Function& model, const cut_kernel& cut, const version& v, const DebugLoc& line)
      : f_{f}, cut_{cut}, builder_{BasicBlock::Create(f.getContext(), "entry", &f)}, passed_{model} {
    using enum parameter;
    builder_.SetCurrentDebugLocation(line);
    for (const auto& [which, value] : zip(group_parameters, f.args())) passed_[which] = &value;
    for (const auto& [extent, fixed] : {std::pair{nx, v.kernel.nx}, {ny, v.kernel.ny}, {nz, v.kernel.nz}}) {
      if (fixed != 0) passed_[extent] = builder_.getInt32(fixed);
    }
    row_ = passed_[nx];
    size_ = builder_.CreateMul(row_, builder_.CreateMul(passed_[ny], passed_[nz]));
    passed_[nx] = builder_.CreateExactUDiv(row_, builder_.getInt32(v.row_multiple));
    passed_[fibers] = ConstantPointerNull::get(builder_.getPtrTy());
    passed_[linear] = passed_[selector] = builder_.getInt32(0);
    passed_[frame] = memory(cut.frame_bytes, Align{128});
    passed_[saved_before] = memory(cut.saved_bytes, Align{64});
    passed_[saved_after] = memory(cut.saved_bytes, Align{64});
    if (any_of(cut.regions, std::mem_fn(&region::is_masked))) {
      Value* const runs =
          builder_.CreateConstInBoundsGEP1_64(builder_.getInt8Ty(), passed_[states], offsetof(item_states, runs));
      builder_.CreateMemSet(runs, builder_.getInt8(1), size_, Align{1});
    }
  }

  /// Gives the calls of the units.
  SmallVector<CallInst*> emit(ArrayRef<unit> units) {
    for ([[maybe_unused]] const unit& u : units) starts_.push_back(BasicBlock::Create(f_.getContext(), "region", &f_));
    builder_.CreateBr(starts_[0]);
    end_ = BasicBlock::Create(f_.getContext(), "end", &f_);
    builder_.SetInsertPoint(end_);
    builder_.CreateRetVoid();

    SmallVector<CallInst*> calls;
    for (const auto& [r, u, start] : zip(cut_.regions, units, starts_)) {
      builder_.SetInsertPoint(start);
      calls.push_back(emit_loops(r, u));
      builder_.CreateMemCpy(passed_[parameter::saved_before], Align{64}, passed_[parameter::saved_after], Align{64},
                            cut_.saved_bytes);
      emit_way_on(r);
    }
    return calls;
  }

private:
  Value* memory(std::uint64_t bytes, Align alignment) {
    return new_variable(f_, ArrayType::get(builder_.getInt8Ty(), bytes), alignment);
  }

  /// The ids whose loops go around `u`, outermost first.
  std::array<parameter, 3> loop_order(const unit& u) const {
    using enum parameter;
    if (u.order == lane_order::column) return {z, x, y};
    // A row of unknown length is mostly one unit, and what LLVM hoists out of that loop is wasted.
    if (u.lanes > 1 && !isa<Constant>(row_)) return {x, z, y};
    return {z, y, x};
  }

  Value* items_along(parameter id, const unit& u) {
    using enum parameter;
    if (u.order == lane_order::linear) return id == x ? size_ : builder_.getInt32(1);
    return id == x ? row_ : passed_[id == y ? ny : nz];
  }

  CallInst* emit_loops(const region& r, const unit& u) {
    using enum parameter;
    Value* const padded = builder_.CreateAdd(items_along(u.counter(), u), builder_.getInt32(u.lanes - 1));
    Value* const units = builder_.CreateLShr(padded, Log2_32(u.lanes));
    const auto turns_of = [&](parameter id) -> Value* {
      if (r.is_for_leader) return builder_.getInt32(1);
      return id == u.counter() ? units : items_along(id, u);
    };
    CallInst* call = nullptr;
    if (r.is_bounded) builder_.CreateStore(builder_.getInt32(INT32_MAX), bound_address(builder_));

    const std::array order = loop_order(u);
    const std::function<void(unsigned)> emit_from = [&](unsigned depth) {
      if (depth == order.size()) {
        call = passed_.call(builder_, *u.function);
        return;
      }
      const parameter id = order[depth];
      BranchInst* const branch =
          emit_loop(builder_, turns_of(id), [&](Value* index) { passed_[id] = index, emit_from(depth + 1); });
      if (id != x || u.lanes > 1) keep_rolled(branch);
      if (id == x && u.lanes > 1 && r.is_bounded && branch != nullptr) stop_at_bound(*branch, u.lanes);
    };
    emit_from(0);
    return call;
  }

  Value* bound_address(IRBuilder<>& builder) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), passed_[parameter::saved_after],
                                              offsetof(region_outcome, bound));
  }

  /// Ends a row at the first unit whose place in it is not under the bound. Its linear ids are no less.
  void stop_at_bound(BranchInst& branch, unsigned lanes) {
    IRBuilder<> builder{&branch};
    Value* const next =
        builder.CreateNUWMul(cast<ICmpInst>(branch.getCondition())->getOperand(0), builder.getInt32(lanes));
    Value* const has_work =
        builder.CreateICmpULT(next, builder.CreateLoad(builder.getInt32Ty(), bound_address(builder)));
    branch.setCondition(builder.CreateAnd(branch.getCondition(), has_work));
  }

  void emit_way_on(const region& r) {
    const auto block_after = [&](unsigned barrier) { return barrier == 0 ? end_ : starts_[barrier]; };
    if (!r.is_tracked && r.exits.size() <= 1) {
      builder_.CreateBr(block_after(r.exits.empty() ? 0 : r.exits[0]));
      return;
    }
    Value* const next = r.is_tracked ? ask_for_next_region()
                                     : builder_.CreateLoad(builder_.getInt32Ty(), passed_[parameter::saved_before]);
    // A group that has split goes on with other items, from whichever barrier they wait at.
    const SmallVector<unsigned> ways = r.is_tracked && r.is_masked ? to_vector(seq<unsigned>(starts_.size())) : r.exits;
    SwitchInst* const choice = builder_.CreateSwitch(next, block_after(ways.empty() ? 0 : ways[0]));
    for (const unsigned barrier : drop_begin(ways, ways.empty() ? 0 : 1))
      choice->addCase(builder_.getInt32(barrier), block_after(barrier));
  }

  Value* ask_for_next_region() {
    Module& m = *f_.getParent();
    if (names_ == nullptr) {
      auto* const type = ArrayType::get(builder_.getPtrTy(), cut_.barrier_names.size());
      names_ = new GlobalVariable{
          m, type, true, GlobalValue::PrivateLinkage, ConstantArray::get(type, cut_.barrier_names), "heddle.barriers"};
    }
    const FunctionCallee callee = m.getOrInsertFunction("heddle_next_region", builder_.getInt32Ty(),
                                                        builder_.getPtrTy(), builder_.getPtrTy(), builder_.getInt1Ty());
    CallInst* const call =
        builder_.CreateCall(callee, {passed_[parameter::states], names_, builder_.getInt1(cut_.has_cuda_rules)});
    call->addParamAttr(2, Attribute::ZExt);
    return call;
  }

  Function& f_;
  const cut_kernel& cut_;
  IRBuilder<> builder_;
  arguments passed_;
  Value *row_, *size_;
  SmallVector<BasicBlock*> starts_;
  BasicBlock* end_ = nullptr;
  GlobalVariable* names_ = nullptr;
};

}  // namespace

Function* make_group_function(Function& item, const cut_kernel& cut, ArrayRef<unit> units, const version& v) {
  Function& model = *units.front().function;
  Function* const f = declare_group_function(item, model);
  for (CallInst* call : group_builder{*f, model, cut, v, attach_debug_info(*f, item)}.emit(units)) inline_call(*call);
  for (const unit& u : units) u.function->eraseFromParent();
  protect_line_loads(*f);
  return f;
}

}  // namespace heddle::pass
