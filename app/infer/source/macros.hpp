#pragma once

#include <map>
#include <optional>

#include "infer/source/tokens.hpp"

namespace lumascope::infer {

/// The macros that are defined at some point in a file.
class Macros {
 public:
  /// From what follows `#define`.
  void define(Tokens definition);
  void undefine(const std::string& name) { macros_.erase(name); }
  bool has(const std::string& name) const { return macros_.contains(name); }

  /// Each token that a macro makes gets the place of that macro's whole use.
  std::vector<Token> expand(Tokens tokens);

 private:
  struct Macro {
    std::optional<std::vector<std::string>> parameters;
    std::vector<Token> body;
    bool is_expanding = false;
  };

  std::vector<Token> substitute(const Macro& macro, const std::vector<Tokens>& arguments);

  std::map<std::string, Macro> macros_;
  /// A few lines of macros can ask for more tokens than there is memory for.
  std::int64_t tokens_left_ = 2'000'000;
  int depth_ = 0;
};

}  // namespace lumascope::infer
