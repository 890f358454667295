#pragma once

#include "fleet/model/matcher.hpp"
#include "fleet/repair/journal.hpp"

namespace fleet::detail {

/// Decides which cases need a person's consent, and asks for it.
class Approvals {
 public:
  Approvals(const Policy& policy, const Fleet& fleet, const Vocabulary& names,
            const FleetView& view, Journal& journal)
      : policy_(policy),
        view_(view),
        journal_(journal),
        automatic_(policy.approval.automatic, policy.xids, fleet, names) {}

  bool needed(const Verdict& verdict) {
    const Response& response = response_of(verdict, policy_);
    if (response.approval) return *response.approval;
    if (!policy_.approval.required || response.then == Then::cordon) return false;
    return verdict.signal.kind != SignalKind::request && !automatic_(verdict.signal, view_);
  }

  void seek(NodeId node, NodeFile& file) {
    const SharedVerdict& verdict = file.work.verdict;
    if (needed(*verdict)) {
      file.work.consent = Consent::awaited;
      journal_.log(Event::approval, Outcome::requested, node, verdict, "waiting for a person");
      journal_.send(CommandKind::ask_approval, node, ++file.token);
    } else if (policy_.approval.required && file.work.goal != Goal::cordon) {
      settle(node, file, Outcome::approved, "policy");
      file.work.consent = Consent::automatic;
    }
  }

  void settle(NodeId node, NodeFile& file, Outcome outcome, std::string_view by) {
    file.work.consent = outcome == Outcome::approved ? Consent::given : Consent::automatic;
    ++file.token;
    journal_.log(Event::approval, outcome, node, file.work.verdict).by = by;
  }

 private:
  const Policy& policy_;
  const FleetView& view_;
  Journal& journal_;
  Matcher automatic_;
};

}  // namespace fleet::detail
