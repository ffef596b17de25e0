#include "bench/race.hpp"

#include <algorithm>
#include <random>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/statistics.hpp"
#include "core/stopwatch.hpp"

namespace lumascope {
namespace {

void run_round(std::vector<Contender*>& order, std::mt19937& random) {
  std::ranges::shuffle(order, random);
  for (Contender* contender : order) {
    throw_if_interrupted();
    try {
      contender->times.push_back(contender->sample());
    } catch (const KernelError& error) {
      contender->fault = error.what();
    }
  }
  std::erase_if(order, [](const Contender* contender) { return contender->fault.has_value(); });
}

}  // namespace

void race(std::span<Contender> contenders, const StopRule& rule,
          const std::function<void(double)>& after_round) {
  std::vector<Contender*> order;
  for (Contender& contender : contenders) {
    if (!contender.fault) order.push_back(&contender);
  }
  std::mt19937 random(std::random_device{}());
  const double budget = rule.seconds * static_cast<double>(order.size());

  // Long enough for an idle GPU to raise its clocks.
  const Stopwatch warming;
  for (int round = 0; round < kWarmUpRounds || warming.seconds() < budget / 10; ++round) {
    run_round(order, random);
    after_round(0);
    if (warming.seconds() > budget) break;
  }
  for (Contender& contender : contenders) contender.times.clear();

  const Stopwatch racing;
  for (int rounds = 1; !order.empty(); ++rounds) {
    run_round(order, random);
    const double used = racing.seconds() / budget;
    after_round(std::min(used, 1.0));
    const auto is_steady = [&](const Contender* c) {
      return summarise(c->times).noise() <= rule.noise;
    };
    // Looking only now and then keeps the sorting out of the way.
    const bool steady =
        rounds % kWantedRounds == 0 && used > 0.1 && std::ranges::all_of(order, is_steady);
    if (steady || (rounds >= kWantedRounds && used > 1) || (rounds >= kFewestRounds && used > 4))
      break;
  }
}

}  // namespace lumascope
