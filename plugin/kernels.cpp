#include "kernels.hpp"

#include <llvm/ADT/MapVector.h>

#include "kernel/group_loops.hpp"

namespace heddle::pass {
namespace {

// The machine instructions that all versions of a kernel may take together: so many, and so many for each of its own.
constexpr std::uint64_t least_budget = 4000, budget_per_instruction = 6;

/// The calls that name one item function.
struct requests {
  SmallVector<CallBase*> queries, runs;
};

/// The function that `call` will end up in, and whose instruction set it has.
Function* host_of(CallBase& call) {
  Function* host = call.getFunction();
  while (host->hasFnAttribute(Attribute::AlwaysInline) && host->hasOneUse() && isa<CallBase>(host->user_back())) {
    host = cast<CallBase>(host->user_back())->getFunction();
  }
  return host;
}

/// Null if some region has no unit.
Function* make_version(Function& item, const cut_kernel& cut, const version& v, bool reports, remarks& notes,
                       optimiser optimise) {
  SmallVector<unit> units;
  unsigned widened = 0;
  for (const region& r : cut.regions) {
    const std::optional<unit> u = make_unit(r, v, notes, optimise);
    if (!u) {
      for (const unit& made : units) made.function->eraseFromParent();
      return nullptr;
    }
    units.push_back(*u);
    widened += u->lanes > 1 || r.is_for_leader ? 1 : 0;
  }
  if (reports) notes.widened(widened, units.size());
  Function* const f = make_group_function(item, cut, units, v);
  optimise(*f, "sroa<modify-cfg>,simplifycfg");  // all that it gets at -O0
  return f;
}

/// About how many machine instructions `f` will take.
std::uint64_t machine_size(const Function& f) {
  const DataLayout& layout = f.getParent()->getDataLayout();
  const unsigned register_bits = target::of(f, 0).bits();
  std::uint64_t size = 0;
  for (const Instruction& i : instructions(f)) {
    size += i.getType()->isVectorTy() ? divideCeil(layout.getTypeSizeInBits(i.getType()), register_bits) : 1;
  }
  return size;
}

bool serves_any_rows(const CallBase* run) {
  return cast<ConstantInt>(run->getArgOperand(2))->equalsInt(static_cast<unsigned>(row_lengths::any));
}

void answer_run(CallBase& run, Function& group_function) {
  const SmallVector<Value*> passed{drop_begin(run.args(), 3)};
  IRBuilder<> builder{&run};
  if (auto* invoke = dyn_cast<InvokeInst>(&run)) {
    builder.CreateInvoke(&group_function, invoke->getNormalDest(), invoke->getUnwindDest(), passed);
  } else {
    builder.CreateCall(&group_function, passed);
  }
  run.eraseFromParent();
}

/// Makes code for `runs`, and gives the answer to `heddle_row_multiple`.
///
/// The version that asks least of the processor and of the group's size can stand in for the others. It does so once
/// the budget is spent, first for those with shorter vectors.
unsigned answer_runs(Function& item, const cut_kernel& cut, const kernel_description& kernel,
                     SmallVector<CallBase*> runs, remarks& notes, optimiser optimise) {
  const auto demands = [](CallBase* run) {
    return std::pair{!serves_any_rows(run), target::of(*host_of(*run), 0).level};
  };
  sort(runs, [&](CallBase* a, CallBase* b) { return demands(a) < demands(b); });
  std::reverse(runs.begin() + 1, runs.end());

  const unsigned multiple = row_multiple_for(cut, kernel);
  const auto make = [&](CallBase* run) {
    const version v{kernel, serves_any_rows(run) ? 1 : multiple, host_of(*run), cut.has_cuda_rules};
    return make_version(item, cut, v, run == runs.front(), notes, optimise);
  };
  Function* const general = make(runs.front());
  if (general == nullptr) return 0;

  const std::uint64_t size = machine_size(*general);
  std::uint64_t spent = size, budget = least_budget;
  for (const region& r : cut.regions) budget += budget_per_instruction * r.body->getInstructionCount();
  for (CallBase* run : drop_begin(runs)) {
    Function* const own = spent + size / 2 <= budget ? make(run) : nullptr;
    spent += own != nullptr ? machine_size(*own) : 0;
    answer_run(*run, own != nullptr ? *own : *general);
  }
  answer_run(*runs.front(), *general);
  return multiple;
}

void widen_kernel(Function& item, const requests& calls, inliner& inliner, optimiser optimise) {
  const kernel_description kernel = read_description(*calls.runs.front()->getArgOperand(1));
  const whole_kernel whole = simplify_kernel(item, kernel, inliner, optimise);
  remarks notes{item, first_line_of(*whole.body)};
  std::optional<obstacle> needs_fibers = whole.needs_fibers;
  if (!needs_fibers) {
    const cut_kernel cut = cut_at_barriers(whole, kernel, optimise);
    needs_fibers = cut.needs_fibers;
    const unsigned multiple = needs_fibers ? 0 : answer_runs(item, cut, kernel, calls.runs, notes, optimise);
    for (CallBase* query : calls.queries) replace(*query, ConstantInt::get(query->getType(), multiple));
    for (const region& r : cut.regions) r.body->eraseFromParent();
  }
  if (needs_fibers && kernel.width != 0) notes.left_on_fibers(*needs_fibers);
  whole.body->eraseFromParent();
}

}  // namespace

bool widen_kernels(Module& m, optimiser optimise) {
  if (none_of(m, [](const Function& f) { return marker_of(f) != marker::none; })) return false;

  MapVector<Function*, requests> kernels;
  const auto item_of = [](const CallBase* call) { return cast<Function>(call->getArgOperand(0)); };
  for (CallBase* call : calls_of(marker::run_group, m)) kernels[item_of(call)].runs.push_back(call);
  for (CallBase* call : calls_of(marker::row_multiple, m)) kernels[item_of(call)].queries.push_back(call);

  describe_markers(m);
  inliner inliner{m};
  for (const auto& [item, calls] : kernels) {
    if (!calls.runs.empty()) widen_kernel(*item, calls, inliner, optimise);
  }
  remove_markers(m);
  return true;
}

}  // namespace heddle::pass
