#include "backend/cpu_backend.hpp"

#include <sys/mman.h>
#include <sys/shm.h>

#include <atomic>
#include <cstring>
#include <mutex>

#include "backend/cpu_device.hpp"
#include "backend/cpu_kernels.hpp"
#include "backend/simd.hpp"
#include "core/fingerprint.hpp"
#include "core/parallel.hpp"
#include "core/pattern_pixels.hpp"

namespace lumascope {
namespace {

[[noreturn]] void throw_no_memory(std::size_t bytes) {
  throw CapacityError("out of memory allocating {}: use a smaller image", bytes_text(bytes));
}

template <class Row>
void for_each_row(Size size, const Row& row) {
  parallel_for(size.height, row_grain(size.width), [&](std::int64_t begin, std::int64_t end) {
    for (auto y = static_cast<int>(begin); y < end; ++y) row(y);
  });
}

}  // namespace

CpuBackend::CpuBackend() {
  device_ = cpu_device();
  builtins_ = cpu_builtins(device_.cache_bytes);
}

std::size_t CpuBackend::free_bytes() {
  return free_host_bytes();
}

Buffer CpuBackend::allocate(std::size_t bytes, Placement placement) {
  // Linux would promise the memory anyway, and kill the process when it is used.
  if (bytes > free_bytes()) throw_no_memory(bytes);
  if (placement == Placement::shared) {
    // A System V segment has a plain number for a name, and vanishes with its last user.
    const int segment = shmget(IPC_PRIVATE, bytes, 0600);
    if (segment < 0) throw_no_memory(bytes);
    const auto remove = [](const int* id) { shmctl(*id, IPC_RMID, nullptr); };
    const std::unique_ptr<const int, decltype(remove)> removal(&segment);
    ShareHandle handle{};
    std::memcpy(handle.data(), &segment, sizeof(segment));
    return import(handle, bytes);
  }
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw_no_memory(bytes);
  madvise(memory, bytes, MADV_HUGEPAGE);
  return {{static_cast<std::byte*>(memory), [bytes](std::byte* p) { munmap(p, bytes); }}, bytes};
}

Buffer CpuBackend::import(const ShareHandle& handle, std::size_t bytes) {
  int segment = 0;
  std::memcpy(&segment, handle.data(), sizeof(segment));
  void* memory = shmat(segment, nullptr, 0);
  if (memory == MAP_FAILED) throw_no_memory(bytes);
  // Each process faults each page in for itself, which must not happen inside a timed kernel.
  constexpr std::int64_t kPageBytes = 4096;
  parallel_for(ceil_div<std::int64_t>(bytes, kPageBytes), 1024,
               [&](std::int64_t begin, std::int64_t end) {
                 auto* pages = static_cast<volatile char*>(memory);
                 for (std::int64_t at = begin * kPageBytes; at < end * kPageBytes; at += kPageBytes)
                   pages[at] = pages[at];
               });
  return {{static_cast<std::byte*>(memory), shmdt}, bytes, handle};
}

void CpuBackend::copy_rows(const void* from, std::size_t from_pitch, void* to, std::size_t to_pitch,
                           std::size_t row_bytes, int rows) {
  for_each_row({static_cast<int>(row_bytes / 4 + 1), rows}, [&](int y) {
    std::memcpy(static_cast<std::byte*>(to) + y * to_pitch,
                static_cast<const std::byte*>(from) + y * from_pitch, row_bytes);
  });
}

void CpuBackend::fill(GraySpan floats, std::uint32_t bits) {
  for_each_row(floats.size, [&](int y) {
    std::fill_n(floats.row(y), floats.size.width, std::bit_cast<float>(bits));
  });
}

void CpuBackend::generate(const PatternSpec& spec, RgbSpan rgb) {
  with_pattern(spec.pattern, [&]<Pattern Kind>() {
    for_each_row(rgb.size, [&](int y) {
      vectorised([&] {
        // Copies, so that the compiler knows that the stores cannot change them.
        const PatternSpec own_spec = spec;
        const Size size = rgb.size;
        float* sample = rgb.row(y);
        for (Point at{0, y}; at.x < size.width; ++at.x, sample += 3) {
          const Rgb colour = pattern_pixel<Kind>(own_spec, at, size);
          sample[0] = colour.r;
          sample[1] = colour.g;
          sample[2] = colour.b;
        }
      });
    });
  });
}

void CpuBackend::inspect(const InspectionJob& shared_job) {
  inspection_ = {};
  std::mutex merging;
  const Size size = shared_job.gray.size;
  parallel_for(size.height, row_grain(size.width), [&](std::int64_t begin, std::int64_t end) {
    const InspectionJob job = shared_job;
    Inspection part;
    for (auto y = static_cast<int>(begin); y < end; ++y) {
      for (Point at{0, y}; at.x < size.width; ++at.x) {
        const int bin = part.add(job, at, job.rgb.at(at), *job.gray.at(at));
        if (bin != Tally::kNoBin) ++part.histogram[bin];
      }
    }
    const std::scoped_lock lock(merging);
    inspection_.merge(part);
    for (int bin = 0; bin < kHistogramBins; ++bin)
      inspection_.histogram[bin] += part.histogram[bin];
  });
}

std::uint64_t CpuBackend::fingerprint(std::span<const std::byte> memory) {
  std::atomic<std::uint64_t> sum = 0;
  parallel_for(std::ssize(memory) / 4, 65536, [&](std::int64_t begin, std::int64_t end) {
    std::uint64_t part = 0;
    for (std::int64_t i = begin; i < end; ++i) {
      std::uint32_t word = 0;
      std::memcpy(&word, memory.data() + 4 * i, sizeof(word));
      part += word_fingerprint(i, word);
    }
    sum += part;
  });
  return sum;
}

void CpuBackend::mark(Moment moment) {
  moments_[static_cast<int>(moment)] = clock_.microseconds();
}

double CpuBackend::microseconds(Moment from, Moment to) {
  return moments_[static_cast<int>(to)] - moments_[static_cast<int>(from)];
}

void CpuBackend::flush_cache() {
  constexpr std::int64_t kLineBytes = 64;
  if (!flush_.memory) flush_ = allocate(2 * device_.cache_bytes, Placement::device);
  // Not memset, which goes around the cache at this size.
  parallel_for(flush_.bytes / kLineBytes, 4096, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t line = begin; line < end; ++line) flush_.data()[line * kLineBytes] = {};
  });
}

}  // namespace lumascope
