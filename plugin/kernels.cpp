#include "kernels.hpp"

#include <llvm/ADT/MapVector.h>

#include <list>

#include "fiber_copies.hpp"
#include "kernel/group_loops.hpp"

namespace heddle::pass {
namespace {

// The budgets for code growth, in machine instructions. A kernel gets more than two versions while all of them take at
// most so many, and so many for each instruction of its own. All but the first versions of a file share the last.
constexpr std::uint64_t kernel_budget = 4000, budget_per_instruction = 6, file_budget = 150'000;

/// From this many instructions on, LLVM's vectorisers take longer over a kernel's copy for fibers than all else.
constexpr unsigned too_long_to_vectorise = 1500;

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

/// The version that asks least of the processor and of the group's size comes first, as it can stand in for the others.
/// Those follow from the most useful on.
SmallVector<CallBase*> in_order_of_need(SmallVector<CallBase*> runs) {
  const auto demands = [](CallBase* run) {
    return std::pair{!serves_any_rows(run), target::of(*host_of(*run), 0).level};
  };
  sort(runs, [&](CallBase* a, CallBase* b) { return demands(a) < demands(b); });
  std::reverse(runs.begin() + 1, runs.end());
  return runs;
}

/// One kernel, from its cut to the answers to its requests.
class kernel_versions {
public:
  /// Makes the version that can stand in for all, unless the kernel stays on fibers.
  kernel_versions(Function& item, const requests& calls, inliner& inliner, optimiser optimise)
      : item_{item},
        queries_{calls.queries},
        runs_{in_order_of_need(calls.runs)},
        kernel_{read_description(*runs_.front()->getArgOperand(1))},
        optimise_{optimise} {
    const whole_kernel whole = simplify_kernel(item, kernel_, inliner, optimise);
    if (kernel_.width != 0 && whole.body->getInstructionCount() > too_long_to_vectorise) keep_scalar_on_fibers(item);
    notes_.emplace(item, first_line_of(*whole.body));
    cut_.needs_fibers = whole.needs_fibers;
    if (!cut_.needs_fibers) cut_ = cut_at_barriers(whole, kernel_, optimise);
    whole.body->eraseFromParent();
    if (cut_.needs_fibers) {
      if (kernel_.width != 0) notes_->left_on_fibers(*cut_.needs_fibers);
      return;
    }
    multiple_ = row_multiple_for(cut_, kernel_);
    Function* const general = make(*runs_.front());
    if (general == nullptr) return;
    made_.assign(runs_.size(), general);
    size_ = spent_ = machine_size(*general);
  }

  /// Of the first version; 0 if there is none.
  std::uint64_t size() const { return size_; }

  /// Makes version `number`, if there is one and it fits in `room`. Gives its size.
  std::uint64_t add_version(unsigned number, std::uint64_t room) {
    std::uint64_t budget = kernel_budget;
    for (const region& r : cut_.regions) budget += budget_per_instruction * r.body->getInstructionCount();
    if (number >= made_.size() || size_ / 2 > room || (number > 1 && spent_ + size_ / 2 > budget)) return 0;
    Function* const own = make(*runs_[number]);
    if (own == nullptr) return 0;
    made_[number] = own;
    spent_ += machine_size(*own);
    return machine_size(*own);
  }

  void answer_requests() {
    for (const auto& [run, version] : zip(runs_, made_)) answer_run(*run, *version);
    for (CallBase* query : queries_) replace(*query, ConstantInt::get(query->getType(), made_.empty() ? 0 : multiple_));
    for (const region& r : cut_.regions) r.body->eraseFromParent();
  }

private:
  /// Null if some region has no unit.
  Function* make(CallBase& run) {
    const version v{kernel_, serves_any_rows(&run) ? 1 : multiple_, host_of(run), cut_.has_cuda_rules};
    SmallVector<unit> units;
    unsigned widened = 0;
    for (const region& r : cut_.regions) {
      const std::optional<unit> u = make_unit(r, v, *notes_, optimise_);
      if (!u) {
        for (const unit& made : units) made.function->eraseFromParent();
        return nullptr;
      }
      units.push_back(*u);
      widened += u->lanes > 1 || r.is_for_leader ? 1 : 0;
    }
    if (made_.empty()) notes_->widened(widened, units.size());
    Function* const f = make_group_function(item_, cut_, units, v);
    optimise_(*f, "sroa<modify-cfg>,simplifycfg");  // all that it gets at -O0
    return f;
  }

  Function& item_;
  SmallVector<CallBase*> queries_, runs_;
  kernel_description kernel_;
  optimiser optimise_;
  std::optional<remarks> notes_;
  cut_kernel cut_;
  unsigned multiple_ = 0;
  /// What serves each of `runs_`; empty if the kernel is left alone.
  SmallVector<Function*> made_;
  std::uint64_t size_ = 0, spent_ = 0;
};

/// Gives every kernel its second version before any gets a third, and the small ones first.
void spend_file_budget(std::list<kernel_versions>& kernels, std::size_t most_versions) {
  kernels.sort([](const kernel_versions& a, const kernel_versions& b) { return a.size() < b.size(); });
  std::uint64_t room = file_budget;
  for (unsigned number = 1; number < most_versions; ++number) {
    for (kernel_versions& kernel : kernels) room -= std::min(room, kernel.add_version(number, room));
  }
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
  std::list<kernel_versions> versions;
  std::size_t most_versions = 0;
  for (const auto& [item, calls] : kernels) {
    if (!calls.runs.empty()) versions.emplace_back(*item, calls, inliner, optimise);
    most_versions = std::max(most_versions, calls.runs.size());
  }
  spend_file_budget(versions, most_versions);
  for (kernel_versions& kernel : versions) kernel.answer_requests();
  remove_markers(m);
  return true;
}

}  // namespace heddle::pass
