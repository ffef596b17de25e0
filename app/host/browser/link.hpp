#pragma once

#include <cstddef>
#include <deque>
#include <limits>

#include "core/stopwatch.hpp"

namespace lumascope::host {

/// What is known of the way to one tab. The page acknowledges each message once it has shown it,
/// and those answers give the link's delay and speed, with no help from sockets or proxies.
class Link {
 public:
  void sent(std::size_t bytes);
  /// The oldest message in flight has been acknowledged.
  void acknowledged();

  /// Whether another message would go straight through, and not join a queue.
  bool has_room() const;
  /// How large a frame can be, for motion to stay smooth.
  std::size_t frame_budget() const;
  double seconds_since_sending() const { return clock_.seconds() - last_sent_; }

 private:
  struct Message {
    std::size_t bytes;
    double sent_at;
  };

  double bytes_per_second() const { return recent_bytes_ / recent_seconds_; }

  Stopwatch clock_;
  std::deque<Message> in_flight_;
  double last_sent_ = 0;
  double last_acknowledged_ = 0;
  double round_trip_ = std::numeric_limits<double>::infinity();  ///< The shortest seen.
  // Fading sums over the large messages. They start as a guess of 10 Mbit/s.
  double recent_bytes_ = 12'500;
  double recent_seconds_ = 0.01;
};

}  // namespace lumascope::host
