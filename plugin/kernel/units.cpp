#include "kernel/units.hpp"

#include "analysis/scalar_loops.hpp"
#include "widen/widen.hpp"

namespace heddle::pass {
namespace {

// The budget for code growth: a region of up to so many instructions may take 4, 2 or 1 registers for a 32-bit value.
// One whose lanes need each other takes a whole sub-group's, and is left to fibers past the last limit.
constexpr unsigned most_for_four_registers = 120, most_for_two_registers = 400, most_for_one_register = 8000;
constexpr unsigned most_with_collectives = 10'000;

bool has_one_row(const kernel_description& kernel) { return kernel.ny == 1 && kernel.nz == 1; }

/// The longest vector of items that would run `r` well: several registers hide latency, until they spill.
unsigned preferred_lanes(const region& r, const target& processor) {
  const unsigned size = r.body->getInstructionCount();
  unsigned registers = size <= most_for_two_registers ? 2 : 1;
  if (size <= most_for_four_registers) registers = 4;
  for (const BasicBlock& block : *r.body) {
    const auto carried = static_cast<unsigned>(range_size(block.phis()));
    while (registers > 1 && 2 * carried * registers > processor.registers()) registers /= 2;
  }
  return std::min(32U, registers * processor.bits() / 32);
}

unit choose_layout(const region& r, const version& v, const target& processor) {
  const kernel_description& kernel = v.kernel;
  const unsigned dividing = kernel.nx != 0 ? 1U << countr_zero(kernel.nx) : v.row_multiple;
  const lane_order unpadded = has_one_row(kernel) ? lane_order::row : lane_order::linear;
  if (r.has_lane_collectives) return {nullptr, kernel.width, dividing >= kernel.width ? lane_order::row : unpadded};

  const unsigned preferred = preferred_lanes(r, processor), one_register = processor.bits() / 32;
  if (dividing >= one_register) return {nullptr, std::min(preferred, dividing)};
  if (has_one_row(kernel) && kernel.width == 0) return {nullptr, preferred};
  if (kernel.nx == 0) return {nullptr, one_register};
  // Idle lanes cost less than the gathers of a vector that spans rows, unless most are idle.
  if (kernel.nx <= 2) return {nullptr, one_register, unpadded};
  return {nullptr, std::min(one_register, bit_ceil(kernel.nx))};
}

/// What may spare `r` the gathers that it has with `usual`: fewer lanes, for indices such as `id / 16`, or a column of
/// items, for a kernel whose `x` picks the rows of its arrays.
SmallVector<unit, 2> other_layouts(const unit& usual, const region& r, const version& v, const target& processor) {
  SmallVector<unit, 2> others;
  if (r.has_lane_collectives || usual.order == lane_order::linear ||
      r.body->getInstructionCount() > most_for_two_registers)
    return others;
  const unsigned one_register = processor.bits() / 32;
  if (usual.lanes > one_register) others.push_back({nullptr, one_register});
  const bool has_columns = v.kernel.width != 0 && (v.kernel.ny == 0 || v.kernel.ny >= one_register / 2);
  if (has_columns && !r.is_bounded) others.push_back({nullptr, one_register, lane_order::column});
  return others;
}

/// The ids of the unit's lane. They are spelt so that LLVM sees which bits all lanes share.
arguments ids_in(IRBuilder<>& builder, Function& f, const unit& u, const version& v) {
  using enum parameter;
  arguments own{f};
  const auto product = [&](Value* a, Value* b) { return builder.CreateMul(a, b, "", true, true); };
  const auto sum = [&](Value* a, Value* b) { return builder.CreateAdd(a, b, "", true, true); };
  own[nx] = product(own[nx], builder.getInt32(v.row_multiple));
  for (const auto& [extent, id, fixed] : {std::tuple{nx, x, v.kernel.nx}, {ny, y, v.kernel.ny}, {nz, z, v.kernel.nz}}) {
    if (fixed != 0) own[extent] = builder.getInt32(fixed);
    if (fixed == 1 && id != x) own[id] = builder.getInt32(0);
  }
  Value* const lane = builder.CreateAnd(own[selector], u.lanes - 1);
  Value* const place =
      sum(product(own[u.counter()], builder.getInt32(u.lanes)), u.lanes > 1 ? lane : builder.getInt32(0));
  if (u.order != lane_order::linear) {
    own[u.counter()] = place;
    own[linear] = sum(product(sum(product(own[z], own[ny]), own[y]), own[nx]), own[x]);
  } else {
    Value* const row = builder.CreateUDiv(place, own[nx]);
    own[linear] = place;
    own[x] = builder.CreateSub(place, product(row, own[nx]));
    own[z] = v.kernel.nz == 1 ? own[z] : builder.CreateUDiv(row, own[ny]);
    own[y] = builder.CreateSub(row, product(own[z], own[ny]));
  }
  return own;
}

/// Whether the lane with those ids has an item, or null if every lane has.
Value* item_exists(IRBuilder<>& builder, arguments& own, const unit& u, const version& v) {
  using enum parameter;
  if (u.order == lane_order::column) return builder.CreateICmpULT(own[y], own[ny]);
  const unsigned fixed_length = u.order == lane_order::row ? v.kernel.nx : v.kernel.capacity;
  if ((v.kernel.nx != 0 ? fixed_length : v.row_multiple) % u.lanes == 0) return nullptr;
  if (u.order == lane_order::row) return builder.CreateICmpULT(own[x], own[nx]);
  return builder.CreateICmpULT(own[linear], builder.CreateMul(own[nx], builder.CreateMul(own[ny], own[nz])));
}

/// The code of one lane: it runs the region, if the item exists and takes part, and notes where that ended.
Function* make_lane_function(const region& r, const unit& u, const version& v, optimiser optimise) {
  using enum parameter;
  Function& f = *new_function(*v.host, Type::getVoidTy(v.host->getContext()), "heddle.unit");
  const auto most = [&](unsigned items_in_each) { return divideCeil(v.kernel.capacity, items_in_each); };
  for (const parameter extent : {nx, ny, nz}) limit(f, extent, 1, most(extent == nx ? v.row_multiple : 1));
  for (const parameter id : {x, y, z}) limit(f, id, 0, most(id == u.counter() ? u.lanes : 1) - 1);
  get(f, selector)->addAttr(Attribute::NoUndef);

  IRBuilder<> builder{&f.getEntryBlock()};
  arguments own = ids_in(builder, f, u, v);
  BasicBlock* const end = BasicBlock::Create(f.getContext(), "end", &f);
  const auto only_if = [&](Value* condition) {
    BasicBlock* const next = BasicBlock::Create(f.getContext(), "runs", &f, end);
    builder.CreateCondBr(condition, next, end);
    builder.SetInsertPoint(next);
  };
  const auto state = [&](Type* type, std::size_t offset) {
    Value* const array = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), own[states], offset);
    return builder.CreateInBoundsGEP(type, array, builder.CreateZExt(own[linear], builder.getInt64Ty()));
  };
  if (Value* const exists = item_exists(builder, own, u, v)) only_if(exists);
  if (r.is_masked) {
    only_if(builder.CreateIsNotNull(
        builder.CreateLoad(builder.getInt8Ty(), state(builder.getInt8Ty(), offsetof(item_states, runs)))));
  }
  CallInst* const exit = own.call(builder, *r.body);
  if (r.is_tracked) {
    builder.CreateStore(builder.CreateTrunc(exit, builder.getInt16Ty()),
                        state(builder.getInt16Ty(), offsetof(item_states, waits_at)));
  } else if (r.exits.size() > 1) {
    builder.CreateStore(exit, own[saved_after]);
  }
  builder.CreateBr(end);
  IRBuilder<>{end}.CreateRetVoid();
  inline_call(*exit);
  optimise(f, "instcombine<no-verify-fixpoint>,simplifycfg");
  return &f;
}

struct function_eraser {
  void operator()(Function* f) const { f->eraseFromParent(); }
};

/// A region's code in one layout, ready to be widened.
struct candidate {
  candidate(const region& r, const unit& u, const version& v, const target& processor, optimiser optimise)
      : layout{u},
        lane_function{make_lane_function(r, u, v, optimise)},
        code{*lane_function, u.lanes, processor, optimise} {}

  unit layout;
  std::unique_ptr<Function, function_eraser> lane_function;
  widener code;
};

std::unique_ptr<candidate> best_candidate(const region& r, const version& v, optimiser optimise) {
  const target processor = target::of(*v.host, v.kernel.glibc_minor);
  auto best = std::make_unique<candidate>(r, choose_layout(r, v, processor), v, processor, optimise);
  for (const unit& u : other_layouts(best->layout, r, v, processor)) {
    if (best->code.scattered_accesses() == 0) break;
    auto other = std::make_unique<candidate>(r, u, v, processor, optimise);
    // A column may be short, and leave most lanes idle.
    if ((u.order == lane_order::column ? 4 : 2) * other->code.scattered_accesses() <= best->code.scattered_accesses())
      best = std::move(other);
  }
  return best;
}

}  // namespace

unsigned row_multiple_for(const cut_kernel& cut, const kernel_description& kernel) {
  if (kernel.nx != 0) return 1;
  // The scalar functions round otherwise, and where a flat kernel's vectors start depends on the threads.
  if (kernel.width == 0 && calls_math_library(*cut.regions.front().body)) return 1;
  const unsigned usual = has_one_row(kernel) ? 32 : 16;
  return any_of(cut.regions, std::mem_fn(&region::has_lane_collectives)) ? std::max(usual, kernel.width) : usual;
}

std::optional<unit> make_unit(const region& r, const version& v, remarks& notes, optimiser optimise) {
  const auto for_one_item = [&] {
    unit single{nullptr, 1};
    single.function = make_lane_function(r, single, v, optimise);
    return single;
  };
  const bool is_flat = v.kernel.width == 0;
  if (r.is_for_leader) return for_one_item();

  std::optional<obstacle> against;
  if (r.body->getInstructionCount() > (r.has_lane_collectives ? most_with_collectives : most_for_one_register)) {
    against = {"the code between two barriers is too long", first_line_of(*r.body)};
  } else {
    const std::unique_ptr<candidate> best = best_candidate(r, v, optimise);
    against = best->code.find_obstacle();
    if (!against && v.has_cuda_rules) against = best->code.find_split_collective();
    if (!against && !r.has_lane_collectives) against = best->code.find_slowdown();
    if (!against) {
      best->layout.function = best->code.widen();
      return best->layout;
    }
  }
  if (is_flat) return std::nullopt;
  if (r.has_lane_collectives) {
    notes.left_on_fibers(*against);
    return std::nullopt;
  }
  notes.left_in_plain_loop(*against);
  return for_one_item();
}

}  // namespace heddle::pass
