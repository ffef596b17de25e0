#include <cmath>

#include "infer/walk/walker.hpp"

namespace lumascope::infer {
namespace {

/// Nothing for an operator that needs no rule of its own for constants.
std::optional<double> fold(std::string_view symbol, double a, double b, bool are_whole) {
  const std::map<std::string_view, bool> truths = {
      {"<", a < b},   {">", a > b},   {"<=", a <= b},           {">=", a >= b},
      {"==", a == b}, {"!=", a != b}, {"&&", a != 0 && b != 0}, {"||", a != 0 || b != 0}};
  if (truths.contains(symbol)) return truths.at(symbol) ? 1 : 0;
  if (!are_whole || !(std::abs(a) < 1e18 && std::abs(b) < 1e18)) return std::nullopt;
  const auto left = static_cast<std::int64_t>(a);
  const auto right = static_cast<std::int64_t>(b);
  if (symbol == "&") return left & right;
  if (symbol == "|") return left | right;
  if (symbol == "^") return left ^ right;
  if (symbol == ">>") return std::floor(a / std::exp2(b));
  if (right != 0 && symbol == "/") return std::trunc(a / b);
  if (right != 0 && symbol == "%") return left % right;
  return std::nullopt;
}

}  // namespace

Value Walker::operate(std::string_view symbol, Value left, Value right) {
  left = read(std::move(left));
  right = read(std::move(right));
  if (symbol == "+" && right.type.pointers > 0) std::swap(left, right);
  if (left.type.pointers > 0 && is_one_of(symbol, {"+", "-"})) {
    const int step = symbol == "+" ? left.type.bytes() : -left.type.bytes();
    return {left.number + right.number * step, left.type, left.memory};
  }
  if (!left.parts.empty() || !right.parts.empty()) {
    // The file, or a header that is missing, has operators that work lane by lane.
    Value lanes = left.parts.empty() ? right : left;
    for (std::size_t i = 0; i < lanes.parts.size(); ++i) {
      lanes.parts[i] = operate(symbol, i < left.parts.size() ? left.parts[i] : Value{left.number},
                               i < right.parts.size() ? right.parts[i] : Value{right.number});
    }
    return lanes;
  }

  const bool are_whole = !left.type.is_floating() && !right.type.is_floating();
  const Type type{are_whole ? Type::Kind::integer : Type::Kind::real, 4};
  const std::optional<double> a = left.number.constant();
  const std::optional<double> b = right.number.constant();
  if (const auto folded = a && b ? fold(symbol, *a, *b, are_whole) : std::nullopt)
    return {*folded, type};
  return {arithmetic(symbol, left.number, right.number), type};
}

// Division is taken as exact. That keeps proportions, which are all that is asked of the results.
Polynomial Walker::arithmetic(std::string_view symbol, const Polynomial& left,
                              const Polynomial& right) {
  const std::optional<double> constant = right.constant();
  if (symbol == "+" || symbol == "|") return left + right;
  if (symbol == "-") return left - right;
  if (symbol == "*") return left * right;
  if (symbol == "/") return quotient(left, right);
  if (symbol == "%") return left - right * quotient(left, right);
  if (symbol == "<<" && constant) return left * std::exp2(*constant);
  if (symbol == ">>" && constant) return left * std::exp2(-*constant);
  if (symbol == "&" && constant) {
    if (const auto byte = *constant == 0xFF ? byte_of(left) : std::nullopt) return *byte;
    // A mask of low bits takes a remainder, and any other rounds down.
    return *constant > 0 && !left.has_any(is_load) ? 0 : left;
  }
  if (is_one_of(symbol, {"<", ">", "<=", ">="}) && (left - right).has_any(is_position))
    found.bounds.push_back(left - right);
  return fresh('?');
}

Polynomial Walker::quotient(const Polynomial& dividend, const Polynomial& divisor) {
  if (const auto constant = divisor.constant(); constant && *constant != 0)
    return dividend * (1 / *constant);
  if (!dividend.has_any(is_position)) return fresh('?');
  // `i / width` and `i % width` must share their unknown, so that `y * width + x` is `i` again.
  for (const auto& [operands, result] : quotients_) {
    if (operands == std::pair{dividend, divisor}) return result;
  }
  for (const auto& [factors, coefficient] : divisor.terms())
    found.divisors.insert(factors.begin(), factors.end());
  quotients_.push_back({{dividend, divisor}, fresh('/')});
  return quotients_.back().second;
}

/// `(word >> 16) & 0xFF` is as good as a load of that one byte.
std::optional<Polynomial> Walker::byte_of(const Polynomial& shifted) {
  if (shifted.terms().size() != 1) return std::nullopt;
  const auto& [factors, coefficient] = *shifted.terms().begin();
  if (factors.size() != 1 || !is_load(factors[0]) || coefficient <= 0) return std::nullopt;
  const Access word = found.load_of(factors[0]);
  const Polynomial address = word.address - std::round(std::log2(coefficient) / 8);
  return read({address, {Type::Kind::integer, 1}, word.memory, true}).number;
}

}  // namespace lumascope::infer
