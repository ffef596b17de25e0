#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lumascope::infer {

/// A sum of products of named unknowns, such as 3·width·y + 3·x + 1. Nearly every address and every
/// result in an image kernel is one.
class Polynomial {
 public:
  using Factors = std::vector<std::string>;  ///< Sorted.
  using Test = std::function<bool(const std::string&)>;

  Polynomial(double constant = 0);
  static Polynomial unknown(std::string name);

  const std::map<Factors, double>& terms() const { return terms_; }
  /// Nothing if it has unknowns.
  std::optional<double> constant() const;
  bool has(const std::string& name) const;
  bool has_any(const Test& test) const;
  /// Unknowns that have no value count as 0.
  double at(const std::map<std::string, double>& values) const;

  friend Polynomial operator+(Polynomial left, const Polynomial& right);
  friend Polynomial operator*(const Polynomial& left, const Polynomial& right);
  friend Polynomial operator-(const Polynomial& left, const Polynomial& right) {
    return left + right * -1;
  }
  bool operator==(const Polynomial&) const = default;

 private:
  void add(const Factors& factors, double coefficient);

  std::map<Factors, double> terms_;
};

}  // namespace lumascope::infer
