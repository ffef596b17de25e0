#include "infer/source/macros.hpp"

#include <algorithm>
#include <utility>

namespace lumascope::infer {

void Macros::define(Tokens definition) {
  Cursor cursor(definition);
  const Token& name = cursor.next();
  Macro macro;
  if (cursor.peek() == "(" && cursor.peek().begin == name.end) {
    macro.parameters.emplace();
    for (const Tokens parameter : split(cursor.take_bracketed())) {
      const std::string word = spell(parameter);
      macro.parameters->push_back(word == "..." ? "__VA_ARGS__" : word);
    }
  }
  macro.body.assign(cursor.rest().begin(), cursor.rest().end());
  macros_[name.text] = std::move(macro);
}

std::vector<Token> Macros::substitute(const Macro& macro, const std::vector<Tokens>& arguments) {
  const std::vector<std::string> names = macro.parameters.value_or(std::vector<std::string>{});
  std::vector<Token> made;
  bool pastes = false;
  for (const Token& token : macro.body) {
    if (token == "##") {
      pastes = !made.empty();
      continue;
    }
    std::vector<Token> part{token};
    const std::size_t index = std::ranges::find(names, token.text) - names.begin();
    if (index < names.size() && index < arguments.size()) {
      const Tokens last = token == "__VA_ARGS__" ? arguments.back() : arguments[index];
      part = expand({arguments[index].begin(), last.end()});
    }
    if (std::exchange(pastes, false) && !part.empty()) {
      made.back().text += part.front().text;
      part.erase(part.begin());
    }
    made.insert(made.end(), part.begin(), part.end());
  }
  return made;
}

std::vector<Token> Macros::expand(Tokens tokens) {
  constexpr int kDeepest = 64;
  std::vector<Token> expanded;
  for (Cursor cursor(tokens); !cursor.at_end();) {
    const Token& token = cursor.next();
    const auto found = macros_.find(token.text);
    if (found == macros_.end() || found->second.is_expanding || tokens_left_ < 0 ||
        depth_ > kDeepest || (found->second.parameters && cursor.peek() != "(")) {
      expanded.push_back(token);
      continue;
    }
    Macro& macro = found->second;
    ++depth_;
    std::vector<Token> made =
        substitute(macro, split(macro.parameters ? cursor.take_bracketed() : Tokens{}));
    macro.is_expanding = true;
    made = expand(made);
    macro.is_expanding = false;
    --depth_;

    const Token& last = tokens[tokens.size() - cursor.rest().size() - 1];
    for (const Token& part : made)
      expanded.push_back({part.kind, part.text, token.begin, last.end, token.line});
    tokens_left_ -= std::ssize(made) + 1;
  }
  return expanded;
}

}  // namespace lumascope::infer
