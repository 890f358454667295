#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "fleet/model/policy.hpp"
#include "fleet/model/signal.hpp"

namespace fleet {

/// What a verdict blames, or what a decision is about.
enum class About : std::uint8_t { node, job, link, fleet };

inline constexpr std::array<std::string_view, 4> about_names{"node", "job", "link", "fleet"};
constexpr const auto& spellings(About /*tag*/) { return about_names; }

/// One of the signals that a count was made of.
struct Evidence {
  Time at = 0;
  NodeId node = no_id;
  JobId job = no_id;
  NameId file = no_id;
  std::uint32_t line = 0;

  void fields(auto& archive) { archive(at, node, job, file, line); }
};

enum class Stage : std::uint8_t {
  decided,
  suspected,  ///< An alert has begun its rule's `for`, and none other had on this node.
  cleared,    ///< The node's last such alert has ended, or has lasted its time.
  withdrawn,  ///< The alert behind a decided verdict whose response `lapses` has cleared.
};

/// What triage tells the controller.
struct Verdict {
  Time at = 0;
  std::uint64_t serial = 0;  ///< Rises from 1. The controller acts on each at most once.
  Signal signal;             ///< The one that triggered it.
  Id rule = no_id;           ///< Into `Policy::rules`.
  Id verdict_class = no_id;  ///< Into `Policy::classes`, after any escalation.
  Id subject = no_id;        ///< A node, a job or a part, as `blames` says.
  std::uint32_t count = 1;   ///< The rule's count at the time.
  About blames = About::node;
  Stage stage = Stage::decided;
  std::vector<Evidence> evidence;  ///< For a rule that counts: the latest signals, oldest first.

  void fields(auto& archive) {
    archive(at, serial, signal, rule, verdict_class, subject, count, blames, stage, evidence);
  }
};

inline const Response& response_of(const Verdict& verdict, const Policy& policy) {
  return verdict.verdict_class == no_id ? policy.rules[verdict.rule].response
                                        : policy.classes[verdict.verdict_class].response;
}

/// How much a run exercised one rule.
struct RuleUse {
  std::uint64_t matched = 0;
  std::uint64_t decided = 0;  ///< Silently or not.

  void fields(auto& archive) { archive(matched, decided); }
};

}  // namespace fleet
