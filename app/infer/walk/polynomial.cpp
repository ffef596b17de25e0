#include "infer/walk/polynomial.hpp"

#include <algorithm>
#include <cmath>

namespace lumascope::infer {

Polynomial::Polynomial(double constant) {
  add({}, constant);
}

Polynomial Polynomial::unknown(std::string name) {
  Polynomial made;
  made.add({std::move(name)}, 1);
  return made;
}

void Polynomial::add(const Factors& factors, double coefficient) {
  const double sum = terms_[factors] += coefficient;
  if (std::abs(sum) < 1e-12) terms_.erase(factors);
}

std::optional<double> Polynomial::constant() const {
  if (has_any([](const std::string& /*name*/) { return true; })) return std::nullopt;
  return at({});
}

bool Polynomial::has(const std::string& name) const {
  return has_any([&](const std::string& other) { return other == name; });
}

bool Polynomial::has_any(const Test& test) const {
  return std::ranges::any_of(
      terms_, [&](const auto& term) { return std::ranges::any_of(term.first, test); });
}

double Polynomial::at(const std::map<std::string, double>& values) const {
  double sum = 0;
  for (const auto& [factors, coefficient] : terms_) {
    double product = coefficient;
    for (const std::string& name : factors) product *= values.contains(name) ? values.at(name) : 0;
    sum += product;
  }
  return sum;
}

Polynomial operator+(Polynomial left, const Polynomial& right) {
  for (const auto& [factors, coefficient] : right.terms_) left.add(factors, coefficient);
  return left;
}

Polynomial operator*(const Polynomial& left, const Polynomial& right) {
  // Repeated squaring, as in a gamma curve, would grow without end.
  constexpr std::size_t kMostTerms = 256;
  constexpr std::size_t kMostFactors = 8;
  if (left.terms_.size() * right.terms_.size() > kMostTerms) return Polynomial::unknown("?");
  Polynomial product;
  for (const auto& [first, first_coefficient] : left.terms_) {
    for (const auto& [second, second_coefficient] : right.terms_) {
      Polynomial::Factors both;
      std::ranges::merge(first, second, std::back_inserter(both));
      if (both.size() > kMostFactors) return Polynomial::unknown("?");
      product.add(both, first_coefficient * second_coefficient);
    }
  }
  return product;
}

}  // namespace lumascope::infer
