#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "fleet/model/verdict.hpp"
#include "fleet/triage/counter.hpp"
#include "fleet/triage/network_cover.hpp"

namespace fleet::detail {

/// The link of each node that has only one, with nothing above it: there a flap has one suspect.
class SoleLinks {
 public:
  explicit SoleLinks(const Fleet& fleet) : fleet_(&fleet) {}

  static constexpr PartId several = no_id - 1;

  /// After `list`. It is `no_id` for a node with no link, or `several` for one with more suspects.
  [[nodiscard]] PartId of(NodeId node) const { return of_group_[fleet_->group_of[node]]; }
  [[nodiscard]] bool listed() const { return !of_group_.empty(); }

  void list() {
    if (listed()) return;
    for (const NodeGroup& group : fleet_->groups) {
      std::size_t suspects = 0;
      PartId link = no_id;
      for (const PartId id : group.links) {
        if (fleet_->parts[id].kind != PartKind::link) continue;
        suspects += 1 + fleet_->parts[id].parents.size();
        link = id;
      }
      of_group_.push_back(suspects > 1 ? several : link);
    }
  }

 private:
  const Fleet* fleet_;
  std::vector<PartId> of_group_;
};

/// Collects the links that one rule suspects, to blame the smallest parts that explain them all.
class LinkBlame {
 public:
  struct Finding {
    Verdict verdict;
    std::vector<PartId> explained;  ///< Other parts whose flaps it accounts for.
  };

  LinkBlame(const Rule& rule, const Fleet& fleet) : fleet_(&fleet) {
    if (!rule.count) return;
    within_ = rule.count->within;
    gather_ = rule.count->gather;
    at_least_ = rule.count->at_least;
  }

  /// For how long after a verdict the same event can still implicate links.
  [[nodiscard]] Duration holdoff() const { return std::max(within_, gather_); }
  [[nodiscard]] Time due() const { return due_; }

  void note_flap(const Signal& signal) { grown_to(flapped_at_, signal.node, never) = signal.at; }

  /// The verdict's subject is the link.
  void add_suspect(Verdict verdict) {
    if (suspects_.empty()) {
      due_ = after(verdict.at, gather_);
      opened_ = verdict.signal.at;
    }
    opened_ = std::min(opened_, verdict.signal.at);
    const PartId link = verdict.subject;
    suspects_.insert_or_assign(link, std::move(verdict));
  }

  std::vector<Finding> conclude() {
    std::vector<PartId> links;
    links.reserve(suspects_.size());
    for (const auto& suspect : suspects_) links.push_back(suspect.first);
    std::vector<NodeId> flapped = nodes_below(*fleet_, links);
    std::erase_if(flapped, [&](NodeId node) {
      const Time at = grown_to(flapped_at_, node, never);
      return at == never || opened_ - at > within_;
    });
    std::vector<Finding> findings;
    for (const RootCause& cause : cover(*fleet_, links, std::move(flapped), at_least_)) {
      findings.push_back(finding_for(cause));
    }
    suspects_.clear();
    due_ = never;
    return findings;
  }

  void fields(auto& archive) { archive(flapped_at_, suspects_, opened_, due_); }

 private:
  [[nodiscard]] Finding finding_for(const RootCause& cause) const {
    const Part& part = fleet_->parts[cause.part];
    Finding finding{suspects_.begin()->second, reachable(*fleet_, {cause.part}, &Part::children)};
    std::vector<Evidence> evidence;
    for (const auto& [link, verdict] : suspects_) {
      if (!is_below(part, verdict.signal.node)) continue;
      finding.verdict = verdict;
      finding.explained.push_back(link);
      if (!verdict.evidence.empty()) evidence.push_back(verdict.evidence.back());
    }
    if (const auto own = suspects_.find(cause.part); own != suspects_.end()) {
      finding.verdict = own->second;
    } else {
      std::stable_sort(evidence.begin(), evidence.end(),
                       [](const Evidence& a, const Evidence& b) { return a.at < b.at; });
      const auto kept = std::min<std::ptrdiff_t>(std::ssize(evidence), evidence_limit);
      finding.verdict.evidence.assign(evidence.end() - kept, evidence.end());
      finding.verdict.count = cause.explains;
      finding.verdict.subject = cause.part;
    }
    finding.verdict.at = due_;
    return finding;
  }

  const Fleet* fleet_;
  Duration within_ = 0;
  Duration gather_ = 0;
  std::uint32_t at_least_ = 1;
  std::vector<Time> flapped_at_;  ///< By node.
  std::map<PartId, Verdict> suspects_;
  Time opened_ = 0;
  Time due_ = never;
};

}  // namespace fleet::detail
