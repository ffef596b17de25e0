#include "verify/convert.hpp"

namespace lumascope {
namespace {

/// The CPU can work on an image where it lies, which saves a copy of it.
PackedImage convert_in_place(Kernel& kernel, PixelView image, const Problem& problem) {
  const PackedImage packed =
      image.format == problem.formats.input ? PackedImage{} : repack(image, problem.formats.input);
  if (packed.view().data != nullptr) image = packed.view();
  PackedImage gray(image.size, problem.formats.output);
  // A workspace's input can be written, but a built-in kernel only reads it.
  const PixelSpan input{const_cast<std::byte*>(image.data), image.pitch, image.size, image.format};
  kernel.run({GuardedImage{input, 0}, GuardedImage{gray.span(), 0}}, problem.weights);
  return gray;
}

}  // namespace

Converted convert(Backend& backend, Kernel& kernel, const Source& source, const Problem& problem) {
  const Layout layout{source.size, problem.formats};
  if (const auto refusal = kernel.refusal(layout)) throw CapacityError("{}", *refusal);
  if (!kernel.has_own_process() && source.image && backend.device.backend == BackendKind::cpu)
    return {convert_in_place(kernel, *source.image, problem)};

  const Workspace workspace(*backend.allocator, layout, kernel.placement());
  std::optional<Audit> audit;
  if (kernel.has_own_process()) {
    audit = audit_run(backend, kernel, workspace, source, problem);
    kernel.release_workspace();
  } else {
    source.write_to(backend, workspace.input());
    kernel.run(workspace, problem.weights);
  }
  return {download(*backend.queue, workspace.output()), audit};
}

PackedImage download(Queue& queue, PixelView image) {
  PackedImage copy(image.size, image.format);
  queue.wait();
  queue.copy(image, copy.span());
  queue.wait();
  return copy;
}

}  // namespace lumascope
