#include "backend/kernel.hpp"

namespace lumascope {

const Builtin& find_builtin(const Backend& backend, std::string_view name) {
  for (const Builtin& builtin : backend.builtins()) {
    if (builtin.name == name && builtin.role == Builtin::Role::convert) return builtin;
  }
  throw InputError(
      "the {} back end has no kernel '{}'{}: choose from {}, or give a .cu, .cpp or .py file",
      name_of(kBackendKinds, backend.device().backend), name,
      name == "npp" ? " (it needs CUDA and libnppicc)" : "", join(builtin_names(backend), ", "));
}

std::vector<std::string> builtin_names(const Backend& backend) {
  std::vector<std::string> names;
  for (const Builtin& builtin : backend.builtins()) {
    if (builtin.role == Builtin::Role::convert) names.push_back(builtin.name);
  }
  return names;
}

std::optional<std::string> builtin_refusal(const Builtin& builtin, std::size_t input_bytes) {
  if (input_bytes <= builtin.max_input_bytes) return std::nullopt;
  return formatted("{} cannot address more than {} of input", builtin.name,
                   bytes_text(builtin.max_input_bytes));
}

void BuiltinKernel::run(const Workspace& workspace, const Weights& weights) {
  builtin_.launch(workspace.rgb(), workspace.gray(), weights);
  backend_.wait();
}

double BuiltinKernel::time(const Workspace& workspace, const Trial& trial, const Weights& weights) {
  return timer_.time(backend_, trial, [&](int slot) {
    builtin_.launch(workspace.rgb(slot), workspace.gray(slot), weights);
  });
}

}  // namespace lumascope
