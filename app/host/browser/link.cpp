#include "host/browser/link.hpp"

#include <algorithm>

namespace lumascope::host {
namespace {

constexpr std::size_t kMaxInFlight = 4;
/// The time that a frame may spend on the wire: 25 frames a second, on a link that is the limit.
constexpr double kFrameSeconds = 0.04;
constexpr std::size_t kLeastFrameBudget = 24'000;
/// About the time that it takes to get the next frame ready.
constexpr double kLeadSeconds = 0.02;
/// A smaller message's time is mostly jitter.
constexpr std::size_t kLeastTellingBytes = 12'000;
constexpr double kFade = 0.75;

}  // namespace

void Link::sent(std::size_t bytes) {
  last_sent_ = clock_.seconds();
  in_flight_.push_back({bytes, last_sent_});
}

void Link::acknowledged() {
  if (in_flight_.empty()) return;
  const Message message = in_flight_.front();
  in_flight_.pop_front();
  const double now = clock_.seconds();
  round_trip_ = std::min(round_trip_, now - message.sent_at);
  if (message.bytes >= kLeastTellingBytes) {
    // An empty message would have been answered at this time, so the rest is the cost of the bytes.
    const double if_empty = std::max(message.sent_at + round_trip_, last_acknowledged_);
    recent_bytes_ = kFade * recent_bytes_ + static_cast<double>(message.bytes);
    recent_seconds_ = kFade * recent_seconds_ + std::max(now - if_empty, 1e-4);
  }
  last_acknowledged_ = now;
}

bool Link::has_room() const {
  double bytes = 0;
  for (const Message& message : in_flight_) bytes += static_cast<double>(message.bytes);
  return in_flight_.size() < kMaxInFlight &&
         bytes <= bytes_per_second() * (round_trip_ + kLeadSeconds);
}

std::size_t Link::frame_budget() const {
  return std::max(kLeastFrameBudget, static_cast<std::size_t>(bytes_per_second() * kFrameSeconds));
}

}  // namespace lumascope::host
