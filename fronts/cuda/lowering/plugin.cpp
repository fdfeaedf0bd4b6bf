// The plug-in that heddle-c++ loads while clang compiles a CUDA file's host half. Before any optimisation, it brings in
// the device half, from an earlier run of clang.
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

#if __has_include(<llvm/Plugins/PassPlugin.h>)  // LLVM 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include "lowering.hpp"

namespace heddle::cuda_lowering {
namespace {

cl::opt<std::string> device_path{"heddle-cuda-device", cl::desc{"The bitcode of the file's device half"}};
cl::opt<std::string> library_path{"heddle-cuda-library", cl::desc{"The bitcode of the CUDA front's primitives"}};
cl::opt<bool> relocatable{"heddle-cuda-relocatable", cl::desc{"Share device functions and variables with other files"}};

void lower(Module& host) {
  SMDiagnostic problem;
  unit file{host, parseIRFile(device_path, problem, host.getContext()), relocatable,
            library_defines(library_path, "heddle_cuda_launch_checked", host.getContext())};
  if (!file.device) return file.fail(device_path + ": " + problem.getMessage());

  for (const auto step : {take_registrations, retarget, simplify, lower_instructions, add_checks, lower_waiting,
                          lower_built_ins, lower_shared_memory, add_bodies_and_variable_table}) {
    step(file);
    if (file.has_failed) return;
  }
  if (Linker::linkModules(host, std::move(file.device))) return;
  add_registrations(file, library_path);
  link_library(host, library_path);
}

struct lowering_pass : PassInfoMixin<lowering_pass> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& host, ModuleAnalysisManager&) {
    lower(host);
    return PreservedAnalyses::none();
  }
};

}  // namespace
}  // namespace heddle::cuda_lowering

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  llvm::PassPluginLibraryInfo info{};
  info.APIVersion = LLVM_PLUGIN_API_VERSION;
  info.PluginName = "heddle-cuda";
  info.PluginVersion = "1";
  info.RegisterPassBuilderCallbacks = [](llvm::PassBuilder& builder) {
    builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
      passes.addPass(heddle::cuda_lowering::lowering_pass{});
    });
  };
  return info;
}
