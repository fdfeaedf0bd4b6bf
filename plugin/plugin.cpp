// heddle's plug-in for clang: it runs first in the pipeline, at every level of optimisation. For `opt`, its name is
// `heddle`, and `heddle-widen<N>` widens each function whose last parameter is called `lane`.
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include "blended_constants.hpp"
#include "fiber_copies.hpp"
#include "joined_masks.hpp"
#include "kernels.hpp"
#include "markers.hpp"
#include "widen/widen.hpp"

namespace heddle::pass {
namespace {

bool widen_functions(Module& m, unsigned lanes, optimiser optimise) {
  describe_markers(m);
  for (Function* f : to_vector(make_pointer_range(m))) {
    if (f->isDeclaration() || f->arg_empty() || f->getArg(f->arg_size() - 1)->getName() != "lane") continue;
    widener{*f, lanes, target::of(*f, UINT_MAX), optimise}.widen();
    f->deleteBody();
  }
  return true;
}

struct module_pass : PassInfoMixin<module_pass> {
  PassBuilder& builder;
  std::function<bool(Module&, optimiser)> transform;

  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming): LLVM's name

  PreservedAnalyses run(Module& m, ModuleAnalysisManager& analyses) const {
    auto& of_functions = analyses.getResult<FunctionAnalysisManagerModuleProxy>(m).getManager();
    const auto optimise = [&](Function& f, const Twine& names) {
      // A fault of the plug-in's must stop the compiler, not become a wrong result.
      if (verifyFunction(f, &errs()))
        report_fatal_error("heddle's plug-in made invalid code; build with HEDDLE_PASS=OFF", false);
      FunctionPassManager passes;
      cantFail(builder.parsePassPipeline(passes, names.str()));
      passes.run(f, of_functions);
      of_functions.clear(f, f.getName());  // the plug-in changes functions behind the manager's back
    };
    return transform(m, optimise) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

void register_passes(PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [&](ModulePassManager& passes, OptimizationLevel) { passes.addPass(module_pass{{}, builder, widen_kernels}); });
  const module_pass hide_constants{{}, builder, [](Module& m, optimiser) { return hide_blended_constants(m); }};
  builder.registerOptimizerLastEPCallback([&builder, hide_constants](ModulePassManager& passes, auto...) {
    passes.addPass(module_pass{{}, builder, [](Module& m, optimiser) { return select_quickly_on_fibers(m); }});
    passes.addPass(module_pass{hide_constants});
  });
  const module_pass hide_masks{{}, builder, [](Module& m, optimiser) { return hide_joined_masks(m); }};
#if LLVM_VERSION_MAJOR < 20
  builder.registerOptimizerLastEPCallback(
      [=](ModulePassManager& passes, OptimizationLevel) { passes.addPass(module_pass{hide_masks}); });
#endif
  builder.registerPipelineParsingCallback([=, &builder](StringRef name, ModulePassManager& passes, auto) {
    unsigned lanes = 0;
    if (name == "heddle") {
      passes.addPass(module_pass{{}, builder, widen_kernels});
    } else if (name == "heddle-hide-constants") {
      passes.addPass(module_pass{hide_constants});
    } else if (name == "heddle-hide-masks") {
      passes.addPass(module_pass{hide_masks});
    } else if (name.consume_front("heddle-widen<") && name.consume_back(">") && !name.getAsInteger(10, lanes)) {
      passes.addPass(
          module_pass{{}, builder, [=](Module& m, optimiser optimise) { return widen_functions(m, lanes, optimise); }});
    } else {
      return false;
    }
    return true;
  });
  builder.registerPipelineParsingCallback([](StringRef name, FunctionPassManager& passes, auto) {
    if (name != "heddle-scalarise") return false;
    ScalarizerPass scalariser;  // LLVM 19 has no name for it with loads and stores
    scalariser.setScalarizeLoadStore(true);
    passes.addPass(std::move(scalariser));  // NOLINT(performance-move-const-arg): it would keep a reference
    return true;
  });
}

}  // namespace
}  // namespace heddle::pass

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "heddle", LLVM_VERSION_STRING, heddle::pass::register_passes};
}
