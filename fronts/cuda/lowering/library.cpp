// Linking with the bitcode of fronts/cuda/device.
#include <llvm/ADT/StringSet.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include "lowering.hpp"

namespace heddle::cuda_lowering {
namespace {

/// Reads only the functions that are then linked.
std::unique_ptr<Module> open_library(StringRef path, LLVMContext& context) {
  SMDiagnostic problem;
  std::unique_ptr<Module> library = getLazyIRFileModule(path, problem, context);
  if (!library) report_fatal_error(path + ": " + problem.getMessage(), false);
  return library;
}

/// Inline functions and their static variables stay shared with the rest of the program.
void link_needed(Module& host, std::unique_ptr<Module> library) {
  library->setTargetTriple(host.getTargetTriple());
  Linker::linkModules(host, std::move(library), Linker::LinkOnlyNeeded, [](Module& m, const StringSet<>& names) {
    for (const auto& name : names) {
      Function* const f = m.getFunction(name.getKey());
      if (f == nullptr || f->isDeclaration() || f->isDiscardableIfUnused()) continue;
      f->setLinkage(GlobalValue::InternalLinkage);
      f->setComdat(nullptr);
    }
  });
}

}  // namespace

bool library_defines(StringRef library, StringRef function, LLVMContext& context) {
  return open_library(library, context)->getFunction(function) != nullptr;
}

void link_library(Module& host, StringRef library) { link_needed(host, open_library(library, host.getContext())); }

Function* link_launcher(Module& host, StringRef library, std::uint32_t dimensions, Function& body) {
  std::unique_ptr<Module> copy = open_library(library, host.getContext());
  Function& launcher = *copy->getFunction(("heddle_cuda_launch_" + Twine{dimensions}).str());
  const std::string name = (body.getName() + ".launch").str();
  launcher.setName(name);
  copy->getFunction("heddle_cuda_body")->setName(body.getName());
  host.getOrInsertFunction(name, launcher.getFunctionType());
  link_needed(host, std::move(copy));
  return host.getFunction(name);
}

}  // namespace heddle::cuda_lowering
