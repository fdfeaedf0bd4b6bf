#include "remarks.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>

namespace heddle::pass {
namespace {

/// The innermost frame of `where` that is neither heddle's nor the system's, or null.
const DILocation* users_frame(const DILocation* where) {
  for (; where != nullptr; where = where->getInlinedAt()) {
    const StringRef file = where->getFilename();
    const bool is_library = file.contains("include/heddle/") || file.contains("fronts/cuda/include/") ||
                            file.contains("fronts/sycl/include/") || file.contains("include/c++/");
    if (!is_library && where->getLine() != 0) return where;
  }
  return nullptr;
}

}  // namespace

DebugLoc first_line_of(const Function& f) {
  for (const Instruction& i : instructions(f)) {
    if (const DILocation* frame = users_frame(i.getDebugLoc())) return frame;
  }
  return {};
}

template <class Remark>
void remarks::say(StringRef name, const std::string& text, const DebugLoc& where) {
  const DILocation* frame = users_frame(where);
  const DebugLoc line = frame != nullptr ? DebugLoc{frame} : kernel_line_;
  if (!said_.emplace(text, line ? line.getLine() : 0).second) return;
  Remark remark{"heddle", name, line, &item_.getEntryBlock()};
  remark << text;
  item_.getContext().diagnose(remark);
}

void remarks::widened(unsigned regions, unsigned of_regions) {
  say<OptimizationRemark>("Widened",
                          ("kernel widened: " + Twine{regions} + " of " + Twine{of_regions} + " parts").str(), {});
}

void remarks::left_in_plain_loop(const obstacle& why) {
  say<OptimizationRemarkMissed>("PlainLoop", "part of the kernel runs as a plain loop: " + why.reason, why.where);
}

void remarks::left_on_fibers(const obstacle& why) {
  say<OptimizationRemarkMissed>("Fibers", "kernel runs on fibers: " + why.reason, why.where);
}

}  // namespace heddle::pass
