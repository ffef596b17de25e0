#include "verify/diagnosis/index_formula.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/text.hpp"

namespace lumascope {
namespace {

/// A whole number times some names.
struct Term {
  std::int64_t times = 0;
  Sentences names;
  std::int64_t weight = 0;  ///< How much the names count for in a large image.
};

/// The same places, with any axis that runs backwards counted from its far end.
Indexing forwards(Indexing fit) {
  if (fit.per_x < 0) fit.first += fit.per_x * (fit.size.width - 1);
  if (fit.per_y < 0) fit.first += fit.per_y * (fit.size.height - 1);
  return {fit.size, std::abs(fit.per_x), std::abs(fit.per_y), fit.first};
}

/// Adds the terms in width and height that give one part of every fit. False if there are none.
bool add_terms(std::span<const Indexing> fits, std::int64_t Indexing::* part,
               const Sentences& names, std::vector<Term>& terms) {
  constexpr int kLargest = 16;
  const auto multiples = std::views::iota(-kLargest, kLargest + 1);
  for (const int widths : multiples) {
    for (const int heights : multiples) {
      for (const int areas : multiples) {
        const auto rest = [&](const Indexing& fit) {
          const Size size = fit.size;
          return forwards(fit).*part - widths * size.width - heights * size.height -
                 areas * size.pixels();
        };
        const std::int64_t constant = rest(fits.front());
        if (!std::ranges::all_of(fits, [&](const auto& fit) { return rest(fit) == constant; }))
          continue;
        for (Term term : {Term{areas, {"width", "height"}}, Term{widths, {"width"}},
                          Term{heights, {"height"}}, Term{constant, {}}}) {
          term.weight = 2 * std::ssize(term.names) + 3 * std::ssize(names);
          term.names.insert(term.names.begin(), names.begin(), names.end());
          if (term.times != 0) terms.push_back(term);
        }
        return true;
      }
    }
  }
  return false;
}

std::string sum_of(std::vector<Term> terms) {
  if (terms.empty()) return "0";
  std::ranges::stable_sort(terms, std::greater{}, &Term::weight);
  std::int64_t common = 0;
  for (const Term& term : terms) common = std::gcd(common, term.times);
  if (terms.size() == 1) common = 1;
  std::string text;
  for (Term& term : terms) {
    const std::int64_t times = std::abs(term.times) / common;
    if (times != 1 || term.names.empty())
      term.names.insert(term.names.begin(), std::to_string(times));
    if (!text.empty())
      text += term.times < 0 ? " − " : " + ";
    else if (term.times < 0)
      text += "−";
    text += join(term.names, "·");
  }
  return common == 1 ? text : formatted("{}·({})", common, text);
}

std::string mistake_in_rows(const Indexing& fit, int step, int sample_bytes) {
  const std::int64_t row = std::int64_t{step} * fit.size.width;
  if (fit.per_y == 0) return "y is left out";
  if (fit.per_y == std::int64_t{step} * fit.size.height)
    return "the height is used as the row length";
  if (fit.per_y == fit.size.width && step > 1)
    return formatted("the pitch is in pixels, where it must count all {} samples of each", step);
  if (fit.per_y == row * sample_bytes && sample_bytes > 1) {
    return formatted(
        "rows are {} times too far apart, as when a pitch in bytes is used to count samples",
        sample_bytes);
  }
  if (fit.per_y % row == 0) return formatted("rows are {} times too far apart", fit.per_y / row);
  return fit.per_y > row ? "the row length is too long, as if rows were padded"
                         : "the row length is too short";
}

}  // namespace

std::optional<Indexing> fit_indexing(
    Size size, const std::function<std::optional<std::int64_t>(Point)>& place_of) {
  std::vector<std::pair<Point, std::int64_t>> known;
  std::optional<std::int64_t> per_x;
  std::optional<std::int64_t> per_y;
  for (Point at; at.y < size.height; ++at.y) {
    for (at.x = 0; at.x < size.width; ++at.x) {
      const std::optional<std::int64_t> place = place_of(at);
      if (!place) continue;
      known.emplace_back(at, *place);
      if (const auto left = at.x > 0 ? place_of({at.x - 1, at.y}) : std::nullopt)
        per_x = *place - *left;
      if (const auto above = at.y > 0 ? place_of({at.x, at.y - 1}) : std::nullopt)
        per_y = *place - *above;
    }
  }
  if (!per_x || !per_y) return std::nullopt;
  const auto first_by = [a = *per_x, b = *per_y](const std::pair<Point, std::int64_t>& one) {
    return one.second - a * one.first.x - b * one.first.y;
  };
  const std::int64_t first = first_by(known.front());
  if (std::ranges::count(known, first, first_by) != std::ssize(known)) return std::nullopt;
  return Indexing{size, *per_x, *per_y, first};
}

std::optional<std::string> formula_of(std::span<const Indexing> fits) {
  const Indexing& any = fits.front();
  std::vector<Term> terms;
  const bool has_terms =
      add_terms(fits, &Indexing::per_y, {any.per_y < 0 ? "(height − 1 − y)" : "y"}, terms) &&
      add_terms(fits, &Indexing::per_x, {any.per_x < 0 ? "(width − 1 − x)" : "x"}, terms) &&
      add_terms(fits, &Indexing::first, {}, terms);
  return has_terms ? std::optional(sum_of(terms)) : std::nullopt;
}

std::string numbers_of(const Indexing& fit) {
  std::vector<Term> terms{{fit.per_y, {"y"}}, {fit.per_x, {"x"}}, {fit.first, {}}};
  std::erase_if(terms, [](const Term& term) { return term.times == 0; });
  return sum_of(terms);
}

std::string mistake_in(const Indexing& fit, int step, int sample_bytes) {
  const Indexing right = Indexing::dense(fit.size, step);
  const Indexing ahead = forwards(fit);
  if (ahead.per_x == right.per_x && ahead.per_y == right.per_y) {
    if (fit.per_y < 0)
      return fit.per_x < 0 ? "the image is turned upside down" : "the rows are flipped";
    if (fit.per_x < 0) return "left and right are flipped";
    if (fit.first % step != 0) return formatted("every index is off by {}", fit.first);
    return "the image is shifted";
  }
  if (fit.per_y == step && (fit.per_x == right.per_y || fit.per_x == step * fit.size.height))
    return "x and y are transposed";
  if (fit.per_x > 0 && fit.per_y == fit.per_x * fit.size.width)
    return formatted("a stride of {} is used in place of {}", fit.per_x, step);
  if (fit.per_x == step) return mistake_in_rows(ahead, step, sample_bytes);
  if (fit.per_y != right.per_y) return "";
  if (fit.per_x == 0) return "x is left out";
  return formatted("x has a stride of {} in place of {}", fit.per_x, step);
}

}  // namespace lumascope
