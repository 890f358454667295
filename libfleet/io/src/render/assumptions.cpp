#include <fmt/core.h>

#include <algorithm>

#include "fleet/io/detail/text.hpp"
#include "fleet/io/summary.hpp"

namespace fleet::io {
namespace {

std::string matched_signals_text(const Matches& matches) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> parts;
  const auto add_codes = [&](std::string text, const std::vector<std::uint32_t>& codes) {
    if (codes.empty()) return;
    for (std::size_t index = 0; index < std::min(codes.size(), most_named); ++index) {
      text += fmt::format("{}{}", index == 0 ? ' ' : '/', codes[index]);
    }
    parts.push_back(codes.size() > most_named ? text + "/..." : text);
  };
  for (const Match& match : matches) {
    const std::size_t before = parts.size();
    add_codes("Xid", match.xid);
    add_codes("SXid", match.sxid);
    for (const std::string& name : match.name) parts.push_back(fmt::format("'{}'", name));
    if (parts.size() > before) continue;
    for (std::size_t kind = 0; kind < signal_kind_names.size(); ++kind) {
      if (match.kind.contains(static_cast<SignalKind>(kind))) {
        parts.emplace_back(signal_kind_names[kind]);
      }
    }
  }
  if (parts.size() > most_named) {
    parts.resize(most_named);
    parts.back() += " and the like";
  }
  return parts.empty() ? "other signals" : detail::join(detail::words_of(parts), ", ");
}

std::string_view effect_phrase(const FaultType& type) {
  constexpr std::array<std::string_view, effect_names.size()> phrases{
      "does no harm",          "kills the job",  "slows the job",
      "spoils the job's work", "kills the node", "cuts the node off"};
  return phrases[static_cast<std::size_t>(type.effect)];
}

std::string cure_phrase(const FaultType& type) {
  if (type.cured_by == cured_by_time) return "ends by itself";
  if (type.cured_by == cured_by_person) return "needs a person";
  if (type.survives == 0) return "is cured by " + type.cured_by;
  return fmt::format("is cured by {} {:.3g}% of the time", type.cured_by,
                     100 * (1 - type.survives));
}

}  // namespace

std::vector<std::string> assumptions_used(const Setup& setup, const Result& result) {
  std::vector<std::string> sentences = setup.assumptions;
  for (std::size_t index = 0; index < result.assumption_uses.size(); ++index) {
    if (result.assumption_uses[index] == 0) continue;
    const Assumption& assumption = setup.scenario.inference.assumptions[index];
    const FaultType& type = setup.scenario.fault_types[assumption.type];
    std::string signals = matched_signals_text(assumption.match);
    if (assumption.longer_than >= 0) {
      signals += " lasting over " + detail::duration_text(assumption.longer_than);
    }
    sentences.push_back(fmt::format("Inferred {0} from {1} to be '{2}', which {3} and {4}.",
                                    detail::counted(result.assumption_uses[index], "fault"),
                                    signals, type.name, effect_phrase(type), cure_phrase(type)));
  }
  return sentences;
}

}  // namespace fleet::io
