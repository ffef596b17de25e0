#pragma once

#include <algorithm>
#include <ranges>
#include <string_view>

#include "core/error.hpp"
#include "core/text.hpp"

namespace lumascope {

/// One row of a table that gives values their names in flags, JSON, settings and menus.
template <class T>
struct Named {
  std::string_view name;
  T value;
};

/// Empty if the table lacks the value.
template <class Table, class T>
constexpr std::string_view name_of(const Table& table, const T& value) {
  const auto row = std::ranges::find(table, value, &Named<T>::value);
  return row == std::ranges::end(table) ? std::string_view{} : row->name;
}

template <class Table>
std::string list_names(const Table& table) {
  return join(table | std::views::transform([](const auto& row) { return row.name; }), ", ");
}

/// Throws InputError that lists the choices; `what` is the noun for them.
template <class Table>
auto parse_name(const Table& table, std::string_view name, std::string_view what) {
  for (const auto& row : table) {
    if (row.name == name) return row.value;
  }
  throw InputError("there is no {} '{}': choose from {}", what, name, list_names(table));
}

}  // namespace lumascope
