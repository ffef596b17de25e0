#include "io/decode/exr_channels.hpp"

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"

namespace lumascope {
namespace {

/// From the most like a picture to the least.
enum class Match { rgb, luminance, two_colours, lone_channel };

struct Candidate {
  Match match;
  std::string part_name;
  ExrChannels channels;
};

using Names = std::set<std::string>;

std::map<std::string, Names> layers_of(const Imf::Header& header) {
  std::map<std::string, Names> layers;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
    const std::string name = channel.name();
    const auto start = name.rfind('.') + 1;
    layers[name.substr(0, start)].insert(name.substr(start));
  }
  return layers;
}

std::optional<Candidate> match_layer(Names names) {
  const std::vector<std::string> spellings[] = {
      {"R", "G", "B"}, {"r", "g", "b"}, {"red", "green", "blue"}};
  for (const auto& rgb : spellings) {
    const auto found = std::ranges::count_if(rgb, [&](auto& name) { return names.contains(name); });
    if (found >= 2) return {{found == 3 ? Match::rgb : Match::two_colours, {}, {.names = rgb}}};
  }
  // Y beside X is a coordinate.
  if (names.contains("Y") && !names.contains("X")) {
    const bool chroma = names.contains("RY") && names.contains("BY");
    return {{Match::luminance, {}, {.names = {"Y"}, .chroma = chroma}}};
  }
  if (names.size() > 1) names.erase("A");
  if (names.size() > 1) return std::nullopt;
  return {{Match::lone_channel, {}, {.names = {*names.begin()}}}};
}

/// Lower is better. Renderers put the finished picture among passes that sort before it.
auto rank(const Candidate& candidate) {
  const std::string name = candidate.part_name + candidate.channels.layer;
  const bool finished =
      std::ranges::any_of(std::array{"Combined", "beauty", "Beauty", "rgb", "RGB"},
                          [&](const char* word) { return name.find(word) != std::string::npos; });
  return std::tuple(std::max(candidate.match, Match::luminance), !candidate.channels.layer.empty(),
                    candidate.match, !finished);
}

ExrChannels explained(Candidate best, int parts) {
  auto& [part, layer, names, chroma, notes] = best.channels;
  for (std::string& name : names) name.insert(0, layer);
  if (parts > 1) {
    notes.push_back(formatted("Part '{}' was read, of {} parts.", best.part_name, parts));
  }
  // Channels may be named ".R", ".G" and ".B": a layer with no name is no choice to report.
  if (!layer.empty()) layer.pop_back();
  if (!layer.empty()) notes.push_back(formatted("Layer '{}' was read.", layer));
  if (best.match == Match::two_colours) notes.emplace_back("A missing colour was read as zero.");
  if (best.match == Match::lone_channel) {
    notes.push_back(formatted("Channel '{}' was read as gray.", names[0]));
  }
  return best.channels;
}

}  // namespace

ExrChannels choose_channels(const Imf::MultiPartInputFile& file) {
  std::vector<Candidate> candidates;
  std::vector<std::string> unmatched;
  bool deep = false;
  for (int part = 0; part < file.parts(); ++part) {
    const Imf::Header& header = file.header(part);
    if (header.hasType() && Imf::isDeepData(header.type())) {
      deep = true;
      continue;
    }
    for (const auto& [prefix, names] : layers_of(header)) {
      if (auto candidate = match_layer(names)) {
        candidate->part_name = header.hasName() ? header.name() : "";
        candidate->channels.part = part;
        candidate->channels.layer = prefix;
        candidates.push_back(*candidate);
      } else {
        for (const std::string& name : names) unmatched.push_back(prefix + name);
      }
    }
  }
  if (!candidates.empty()) return explained(std::ranges::min(candidates, {}, rank), file.parts());
  if (deep) throw InputError("deep OpenEXR data is not supported: flatten it first");
  throw InputError("no colour or luminance among the channels {:.200}", join(unmatched, ", "));
}

}  // namespace lumascope
