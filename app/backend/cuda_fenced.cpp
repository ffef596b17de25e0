// cudaMalloc packs allocations side by side. Only the virtual memory calls can leave a gap.

#include "backend/cuda_driver.hpp"
#include "backend/cuda_parts.hpp"

namespace lumascope {
namespace {

/// Physical pages, mapped into the middle of a wider range of addresses.
class FencedPages {
 public:
  FencedPages() = default;
  FencedPages(const FencedPages&) = delete;
  FencedPages& operator=(const FencedPages&) = delete;
  ~FencedPages() {
    if (is_mapped_) unmap_.release(start(), bytes_);
    if (pages_) release_pages_.release(*pages_);
    if (range_ != 0) free_range_.release(range_, bytes_ + 2 * kFenceBytes);
  }

  void map(std::size_t least_bytes) {
    CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                   .location = {CU_MEM_LOCATION_TYPE_DEVICE}};
    check(cudaGetDevice(&properties.location.id), "cudaGetDevice");
    std::size_t page = 0;
    LUMASCOPE_DRIVER(cuMemGetAllocationGranularity)(&page, &properties,
                                                    CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    bytes_ = round_up(least_bytes, page);
    LUMASCOPE_DRIVER(cuMemAddressReserve)(&range_, bytes_ + 2 * kFenceBytes, page, 0ULL, 0ULL);
    CUmemGenericAllocationHandle pages = 0;
    LUMASCOPE_DRIVER(cuMemCreate)(&pages, bytes_, &properties, 0ULL);
    pages_ = pages;
    LUMASCOPE_DRIVER(cuMemMap)(start(), bytes_, 0UL, pages, 0ULL);
    is_mapped_ = true;
    const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    LUMASCOPE_DRIVER(cuMemSetAccess)(start(), bytes_, &access, 1UL);
  }

  CUdeviceptr start() const { return range_ + kFenceBytes; }
  std::size_t bytes() const { return bytes_; }

 private:
  DriverFunction<decltype(cuMemUnmap)> unmap_{"cuMemUnmap"};
  DriverFunction<decltype(cuMemRelease)> release_pages_{"cuMemRelease"};
  DriverFunction<decltype(cuMemAddressFree)> free_range_{"cuMemAddressFree"};
  CUdeviceptr range_ = 0;
  std::size_t bytes_ = 0;
  std::optional<CUmemGenericAllocationHandle> pages_;
  bool is_mapped_ = false;
};

}  // namespace

Buffer allocate_cuda_fenced(std::size_t bytes) {
  const auto pages = std::make_shared<FencedPages>();
  pages->map(bytes);
  return {{pages, std::bit_cast<std::byte*>(pages->start())}, pages->bytes()};
}

}  // namespace lumascope
