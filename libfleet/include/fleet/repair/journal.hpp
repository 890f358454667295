#pragma once

#include <string_view>

#include "fleet/repair/case.hpp"
#include "fleet/repair/output.hpp"

namespace fleet::detail {

/// Writes the controller's decisions and commands into the caller's output.
class Journal {
 public:
  explicit Journal(const Policy& policy) : policy_(policy) {}

  void open(Time at, ControllerOutput& output) {
    now = at;
    out = &output;
  }

  /// The result is valid until the next call.
  [[gnu::flatten, gnu::noinline]] Decision& log(Event event, Outcome outcome, NodeId node,
                                                const SharedVerdict& verdict,
                                                std::string_view reason = {}) {
    Decision& decision = append(out->decisions, now, event, outcome);
    decision.about = node == no_id ? About::fleet : About::node;
    decision.subject = decision.node = node;
    decision.reason = reason;
    if (verdict) {
      if (attaches_verdicts) decision.verdict = verdict;
      if (verdict->rule != no_id) decision.rule = policy_.rules[verdict->rule].name;
    }
    return decision;
  }

  Command& send(CommandKind kind, NodeId node, std::uint32_t token = 0,
                std::string_view name = {}) const {
    return out->commands.emplace_back(Command{kind, node, token, name});
  }

  Time now = 0;
  bool attaches_verdicts = true;
  ControllerOutput* out = nullptr;

 private:
  const Policy& policy_;
};

}  // namespace fleet::detail
