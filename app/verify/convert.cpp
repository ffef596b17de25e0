#include "verify/convert.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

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

/// Copies a piece at a time and returns each piece's pages to the system, so that the two images
/// together take little more memory than one.
void move_pixels(PackedImage from, PixelSpan to) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t piece = 1024 * page;
  std::byte* const start = from.span().data;
  // Only whole pages can be returned, and the first is shared with the allocator's own records.
  std::size_t done = std::min(page - reinterpret_cast<std::uintptr_t>(start) % page, to.bytes());
  std::memcpy(to.data, start, done);
  for (; done + piece <= to.bytes(); done += piece) {
    std::memcpy(to.data + done, start + done, piece);
    madvise(start + done, piece, MADV_DONTNEED);
  }
  std::memcpy(to.data + done, start + done, to.bytes() - done);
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

Converted convert_consuming(Backend& backend, Kernel& kernel, PackedImage image,
                            const Problem& problem) {
  // Only a kernel file on the CPU needs a second copy of the image in host memory.
  if (!kernel.has_own_process() || backend.device.backend != BackendKind::cpu)
    return convert(backend, kernel, Source::borrowing(image.view()), problem);
  const Layout layout{image.size(), problem.formats};
  if (const auto refusal = kernel.refusal(layout)) throw CapacityError("{}", *refusal);
  if (image.view().format != layout.formats.input)
    image = repack(image.view(), layout.formats.input);
  const Workspace workspace(*backend.allocator, layout, kernel.placement());
  move_pixels(std::move(image), workspace.input());
  const Audit audit =
      audit_run(backend, kernel, workspace, Source::borrowing(workspace.input()), problem);
  kernel.release_workspace();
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
