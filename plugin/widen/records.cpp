#include "widen/records.hpp"

#include <llvm/Analysis/VectorUtils.h>

#include "widen/address.hpp"
#include "widen/instructions.hpp"

namespace heddle::pass {
namespace {

/// A function whose lanes load more scattered records than this does so in loops.
constexpr unsigned most_unrolled_loads = 512;

/// How many fields the lanes' records have if they lie side by side; otherwise 0.
unsigned fields_side_by_side(const Instruction& access, const shapes& shapes, const target& processor) {
  if (kind_of_access(access, shapes, processor) != access_kind::interleaved) return 0;
  return shapes.of(getLoadStorePointerOperand(&access)).stride / accessed_bytes(access);
}

/// The lanes' records fill as many vectors as they have fields, called rows. Records that lie side by side keep that
/// order. Scattered ones are dealt out to the rows in turn, so that `transposed` gives the fields.
class record_access {
  using vectors = SmallVector<Value*>;

public:
  record_access(lanes& wide, const neighbours& set)
      : wide_{wide},
        set_{set},
        count_(set.fields.size()),
        size_{accessed_bytes(*set.anchor)},
        element_{accessed_type(*set.anchor)},
        address_{getLoadStorePointerOperand(set.anchor)},
        alignment_{commonAlignment(getLoadStoreAlignment(set.anchor), size_)},
        is_side_by_side_{fields_side_by_side(*set.anchor, wide.shapes, wide.target) == count_} {}

  void load(bool keeps_code_short) {
    const vectors fields = is_side_by_side_ ? load_side_by_side() : load_scattered(keeps_code_short);
    for (const auto& [member, values] : zip(set_.fields, fields)) {
      if (member != nullptr) wide_.set_vector(member, wide_.CreateBitCast(values, wide_.wide_type(member->getType())));
    }
  }

  void store() {
    Type* const type = wide_.wide_type(element_);
    const vectors fields = make_each([&](unsigned k) {
      const Instruction* const member = set_.fields[k];
      return member != nullptr ? wide_.CreateBitCast(wide_.vector_of(member->getOperand(0)), type)
                               : PoisonValue::get(type);
    });
    const vectors rows = is_side_by_side_ ? interleaved(fields) : transposed(fields);
    const auto at_once = [&]() -> Value* {
      Value* const first = start_of(wide_.scalar_of(address_));
      for (const unsigned k : seq(count_)) wide_.CreateMaskedStore(rows[k], row_at(first, k), alignment_, mask_of(k));
      return nullptr;
    };
    const auto lane_by_lane = [&]() -> Value* {
      for (const unsigned k : seq(count_)) wide_.CreateAlignedStore(rows[k], row_at(stage(), k), alignment_);
      for_each_lane(wide_, address_, [&](Value* lane, Value* own) { copy_fields(start_of(own), staged(lane)); });
      return nullptr;
    };
    wide_.choose(is_side_by_side_ ? wide_.guard_of(address_) : wide_.getFalse(), at_once, lane_by_lane);
  }

private:
  vectors make_each(function_ref<Value*(unsigned)> make) const { return to_vector(map_range(seq(count_), make)); }

  /// From the anchor's field to the first.
  Value* start_of(Value* address) { return wide_.advance(address, wide_.getInt32(set_.index_of(set_.anchor)), -size_); }
  Value* row_at(Value* first, unsigned k) { return wide_.advance(first, wide_.getInt32(k), size_ * wide_.count); }

  /// Memory for the rows.
  Value* stage() { return wide_.scratch(ArrayType::get(element_, count_), 0); }
  Value* staged(Value* lane) {
    if (is_side_by_side_) return wide_.advance(stage(), lane, size_ * count_);
    Value* const row = wide_.advance(stage(), wide_.CreateAnd(lane, count_ - 1), size_ * wide_.count);
    return wide_.advance(row, wide_.CreateLShr(lane, Log2_32(count_)), size_ * count_);
  }

  Value* copy_to_stage() {
    for_each_lane(wide_, address_, [&](Value* lane, Value* own) { copy_fields(staged(lane), start_of(own)); });
    return stage();
  }

  vectors read_rows(Value* first) {
    return make_each(
        [&](unsigned k) { return wide_.CreateAlignedLoad(wide_.wide_type(element_), row_at(first, k), alignment_); });
  }

  /// Copies each unbroken run of the fields that are used.
  void copy_fields(Value* to, Value* from) {
    for (unsigned begin = 0, end = 0; begin < count_; begin = end + 1) {
      for (end = begin; end < count_ && set_.fields[end] != nullptr;) ++end;
      if (end == begin) continue;
      const auto at = [&](Value* record) { return wide_.CreateConstGEP1_64(element_, record, begin); };
      Type* const run = FixedVectorType::get(element_, end - begin);
      wide_.CreateAlignedStore(wide_.CreateAlignedLoad(run, at(from), alignment_), at(to), alignment_);
    }
  }

  /// For row `k`. A load may take in the gaps between its fields, but nothing after the last.
  Value* mask_of(unsigned k) {
    Type* const bits = wide_.getIntNTy(std::max(32U, wide_.count));
    const unsigned readable =
        isa<LoadInst>(set_.anchor) && wide_.all_run() ? count_ * (wide_.count - 1) + set_.span() : 0;
    SmallVector<Constant*> wanted;
    for (const unsigned at : seq(k * wide_.count, (k + 1) * wide_.count)) {
      const bool is_wanted = set_.fields[at % count_] != nullptr || at < readable;
      wanted.push_back(ConstantInt::get(bits, is_wanted ? 1ULL << at / count_ : 0));
    }
    // Each element tests its lane's bit. LLVM would shuffle a vector of booleans one bit at a time.
    Value* const running = wide_.CreateVectorSplat(wide_.count, wide_.CreateZExt(wide_.mask, bits));
    return wide_.CreateIsNotNull(wide_.CreateAnd(running, ConstantVector::get(wanted)));
  }

  vectors load_side_by_side() {
    Value* const first = wide_.choose(
        wide_.guard_of(address_), [&] { return start_of(wide_.scalar_of(address_)); }, [&] { return copy_to_stage(); });
    Value* const all = concatenateVectors(wide_, make_each([&](unsigned k) {
                                            return wide_.CreateMaskedLoad(wide_.wide_type(element_), row_at(first, k),
                                                                          alignment_, mask_of(k));
                                          }));
    return make_each(
        [&](unsigned k) { return wide_.CreateShuffleVector(all, createStrideMask(k, count_, wide_.count)); });
  }

  /// A loop over the lanes is slower than a load for each, but far shorter.
  vectors load_scattered(bool keeps_code_short) {
    return transposed(keeps_code_short ? read_rows(copy_to_stage()) : load_rows());
  }

  vectors interleaved(const vectors& fields) {
    Value* const all = concatenateVectors(wide_, fields);
    const SmallVector<int, 16> order = createInterleaveMask(wide_.count, count_);
    return make_each([&](unsigned k) {
      return wide_.CreateShuffleVector(all, ArrayRef<int>{order}.slice(k * wide_.count, wide_.count));
    });
  }

  /// One load for each lane. A lane that is off reads the record of one that runs.
  vectors load_rows() {
    const indexed_address at = split_address(wide_, address_);
    Value* places = at.has_many_bases ? wide_.vector_of(address_) : at.indices;
    Value* const valid = wide_.CreateExtractElement(places, wide_.first_running());
    places = wide_.blend(wide_.mask, places, wide_.CreateVectorSplat(wide_.count, valid));
    Type* const unit = ArrayType::get(wide_.getInt8Ty(), at.scale);
    const auto record_of = [&](unsigned lane) {
      Value* const place = wide_.CreateExtractElement(places, lane);
      return load_record(at.has_many_bases ? start_of(place) : wide_.CreateGEP(unit, start_of(at.base), place));
    };
    return make_each([&](unsigned row) {
      vectors own;
      for (unsigned lane = row; lane < wide_.count; lane += count_) own.push_back(record_of(lane));
      return own.size() == 1 ? own[0] : concatenateVectors(wide_, own);
    });
  }

  /// Reads nothing after the last field that is used.
  Value* load_record(Value* start) {
    const unsigned span = set_.span();
    if (!isPowerOf2_32(span) && wide_.target.has_masked_access(size_)) {
      const auto wanted =
          to_vector(map_range(seq(count_), [&](unsigned k) -> Constant* { return wide_.getInt1(k < span); }));
      return wide_.CreateMaskedLoad(FixedVectorType::get(element_, count_), start, alignment_,
                                    ConstantVector::get(wanted));
    }
    Value* const fields = wide_.CreateAlignedLoad(FixedVectorType::get(element_, span), start, alignment_);
    return span == count_ ? fields : wide_.CreateShuffleVector(fields, createSequentialMask(0, span, count_ - span));
  }

  /// Transposes each square of `count_` rows. No element leaves its 16 bytes, so each shuffle is one instruction.
  vectors transposed(vectors rows) {
    const auto zipped = [&](Value* a, Value* b, unsigned half) {
      SmallVector<int> order;
      for (const unsigned k : seq(wide_.count)) {
        order.push_back(k / count_ * count_ + half * count_ / 2 + k % count_ / 2 + k % 2 * wide_.count);
      }
      return wide_.CreateShuffleVector(a, b, order);
    };
    for (unsigned done = 1; done < count_; done *= 2) {
      rows = make_each([&](unsigned k) { return zipped(rows[k / 2], rows[k / 2 + count_ / 2], k % 2); });
    }
    return rows;
  }

  lanes& wide_;
  const neighbours& set_;
  unsigned count_;
  std::int64_t size_;
  Type* element_;
  Value* address_;
  Align alignment_;
  bool is_side_by_side_;
};

}  // namespace

records::records(Function& f, const shapes& shapes, const target& processor) {
  const auto window = [&](const Instruction& access) -> unsigned {
    if (const unsigned fields = fields_side_by_side(access, shapes, processor)) return fields;
    const bool is_scattered = kind_of_access(access, shapes, processor) == access_kind::indexed &&
                              !may_be_consecutive(access, shapes) && !accessed_type(access)->isPointerTy();
    const unsigned fields = scattered_record_bytes / std::max<std::int64_t>(accessed_bytes(access), 1);
    return is_scattered && fields <= std::min(4U, shapes.lanes()) ? fields : 0;
  };
  sets_ = find_neighbours(f, window);
  for (const neighbours& set : sets_) {
    const bool is_side_by_side = fields_side_by_side(*set.anchor, shapes, processor) != 0;
    // Loading whole structs for a field or two costs more than gathering those.
    const bool pays =
        is_side_by_side ? set.fields.size() <= (processor.is_avx512() ? 4 : 2) * set.used() : set.used() > 1;
    if (!pays) continue;
    if (!is_side_by_side && isa<LoadInst>(set.anchor)) scattered_loads_ += shapes.lanes();
    for (const Instruction* member : set.fields) {
      if (member != nullptr) set_of_[member] = &set;
    }
  }
}

void records::widen(lanes& wide, Instruction& access) const {
  if (&access != of(access)->anchor) return;
  record_access all{wide, *of(access)};
  isa<LoadInst>(access) ? all.load(scattered_loads_ > most_unrolled_loads) : all.store();
}

}  // namespace heddle::pass
