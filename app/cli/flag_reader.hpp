#pragma once

#include <CLI/CLI.hpp>

#include "core/names.hpp"

namespace lumascope::cli {

/// The kinds of flag that the command line has. Each puts its name before any InputError of its
/// own.
class FlagReader {
 protected:
  FlagReader(const char* description, const char* program) : app_(description, program) {}

  /// CLI11 takes a word such as "[2024]" or "[a,b]" for a list, and drops its brackets. So a word
  /// that ends in a bracket goes to it with a NUL after that, which no real argument can hold.
  void read_flags(int argc, const char* const* argv) {
    std::vector<std::string> last_first;
    for (int i = argc - 1; i > 0; --i) {
      if (last_first.emplace_back(argv[i]).ends_with(']')) last_first.back() += '\0';
    }
    app_.parse(last_first);
  }

  /// An option whose text `take` parses, once for each time that it is given.
  CLI::Option* add(const char* name, const char* value, const std::string& help,
                   const std::function<void(const std::string&)>& take) {
    const auto checked = [=](const std::string& text) {
      try {
        take(text.substr(0, text.find('\0')));
      } catch (const InputError& error) {
        throw InputError("{}: {}", name, error.what());
      }
    };
    return app_.add_option(name, help)
        ->type_name(value)
        ->expected(1)
        ->take_all()
        ->each(checked)
        ->group(group_);
  }

  template <class Table, class T>
  CLI::Option* add_choice(const char* name, const char* help, const Table& table, T& value) {
    return add(name, "NAME", formatted("{}: {}", help, list_names(table)),
               [&](const std::string& text) { value = parse_name(table, text, "choice"); });
  }

  template <class Number, class T>
  CLI::Option* add_number(const char* name, const char* help, T& value, Number low, Number high) {
    return add(name, std::is_integral_v<Number> ? "N" : "X", help,
               [=, &value](const std::string& text) {
                 const auto number = parse_number<Number>(text);
                 if (!number || !(*number >= low && *number <= high)) {
                   throw InputError("'{}' is not a {}number from {} to {}", text,
                                    std::is_integral_v<Number> ? "whole " : "", low, high);
                 }
                 value = static_cast<Number>(*number);
               });
  }

  CLI::Option* add_path(const char* name, const char* value, const char* help,
                        std::filesystem::path& path) {
    return add(name, value, help, [&](const std::string& text) {
      if (text.empty()) throw InputError("the name is empty");
      path = text;
    });
  }

  CLI::Option* add_flag(const char* name, const char* help) {
    return app_.add_flag(name)->description(help)->group(group_);
  }

  CLI::App app_;
  std::string group_;  ///< The heading in --help for the flags that are added next.
};

}  // namespace lumascope::cli
