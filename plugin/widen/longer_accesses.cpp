#include "widen/longer_accesses.hpp"

#include "analysis/address_steps.hpp"
#include "analysis/evolution.hpp"
#include "widen/instructions.hpp"
#include "widen/records.hpp"

namespace heddle::pass {
namespace {

constexpr std::int64_t word_bytes = 4;
/// In instructions.
constexpr std::size_t longest_unrolled_walk = 40;

/// Whether the lanes are expected to be at least `bytes` apart, and whole words if their stride is known.
bool lanes_are_apart(const Instruction& access, const shapes& shapes, std::int64_t bytes) {
  const shape address = shapes.of(getLoadStorePointerOperand(&access));
  if (!address.is_strided()) return !may_be_consecutive(access, shapes);
  return std::abs(address.stride) >= bytes && address.stride % word_bytes == 0;
}

/// How many turns of `loop` are best made at once. Loads cannot move past the stores of earlier turns.
unsigned turns_at_once(const Loop& loop, const shapes& shapes, ScalarEvolution& evolution) {
  BasicBlock& body = *loop.getHeader();
  const auto writes =
      count_if(body, [](const Instruction& i) { return i.mayHaveSideEffects() && !isa<AssumeInst>(i); });
  const bool reads = any_of(body, [](const Instruction& i) { return isa<LoadInst>(i); });
  if (loop.getNumBlocks() > 1 || body.size() > longest_unrolled_walk || writes > (reads ? 0 : 1)) return 1;
  if (isa<SCEVCouldNotCompute>(evolution.getBackedgeTakenCount(&loop))) return 1;
  for (Instruction& access : body) {
    if (!isa<LoadInst, StoreInst>(access) || !lanes_are_apart(access, shapes, scattered_record_bytes)) continue;
    const std::optional<address_step> step = guess_step(getLoadStorePointerOperand(&access), loop);
    const std::int64_t size = accessed_bytes(access);
    if (step && step->factors.empty() && std::abs(step->bytes) == size && size <= 8) return size == 8 ? 2 : 4;
  }
  return 1;
}

void merge(const neighbours& parts) {
  Instruction& anchor = *parts.anchor;
  IRBuilder<> builder{&anchor};
  const std::int64_t size = accessed_bytes(anchor);
  Type *const word = builder.getInt32Ty(), *const part = builder.getIntNTy(8 * size);
  Value* const address = builder.CreateGEP(part, getLoadStorePointerOperand(&anchor),
                                           builder.getInt64(-std::int64_t{parts.index_of(&anchor)}));
  const Align alignment = getLoadStoreAlignment(parts.fields.front());
  Value* whole = builder.getInt32(0);
  if (isa<LoadInst>(anchor)) whole = builder.CreateFreeze(builder.CreateAlignedLoad(word, address, alignment));
  for (const auto& [k, access] : enumerate(parts.fields)) {
    if (isa<LoadInst>(anchor)) {
      Value* const bits = builder.CreateTrunc(builder.CreateLShr(whole, 8 * size * k), part);
      access->replaceAllUsesWith(builder.CreateBitCast(bits, access->getType()));
    } else {
      Value* const bits = builder.CreateBitCast(builder.CreateFreeze(access->getOperand(0)), part);
      whole = builder.CreateOr(builder.CreateShl(builder.CreateZExt(bits, word), 8 * size * k), whole);
    }
  }
  if (isa<StoreInst>(anchor)) builder.CreateAlignedStore(whole, address, alignment);
  for (Instruction* access : parts.fields) access->eraseFromParent();
}

}  // namespace

void unroll_walks_along_rows(Function& f, const Argument& lane, unsigned lanes, optimiser optimise) {
  if (f.size() == 1) return;
  bool any = false;
  {
    shapes between_lanes{f, lane, lanes};
    schedule& order = between_lanes.schedule();
    evolution counts{f, order.dominators(), order.loops()};
    for (const Loop* loop : order.loops().getLoopsInPreorder()) {
      const unsigned turns = turns_at_once(*loop, between_lanes, counts.get());
      keep_rolled(loop->getLoopLatch()->getTerminator(), turns);
      any |= turns > 1;
    }
  }
  if (!any) return;
  optimise(f, "loop-unroll,early-cse,instcombine<no-verify-fixpoint>,simplifycfg");
  canonicalise_loops(f, optimise);
}

void merge_into_words(Function& f, const Argument& lane, unsigned lanes) {
  const auto is_part_of_word = [](const Instruction& i) {
    return isa<LoadInst, StoreInst>(i) && !accessed_type(i)->isVectorTy() &&
           is_contained({8U, 16U}, accessed_type(i)->getScalarSizeInBits());
  };
  if (f.getParent()->getDataLayout().isBigEndian() || none_of(instructions(f), is_part_of_word)) return;
  const shapes between_lanes{f, lane, lanes};
  const auto window = [&](const Instruction& access) -> unsigned {
    const bool merges = is_part_of_word(access) && lanes_are_apart(access, between_lanes, word_bytes);
    return merges ? word_bytes / accessed_bytes(access) : 0;
  };
  for (const neighbours& parts : find_neighbours(f, window)) {
    if (parts.used() == parts.fields.size()) merge(parts);
  }
}

}  // namespace heddle::pass
