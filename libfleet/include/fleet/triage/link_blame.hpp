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

/// Collects the links that one rule accuses, to blame the smallest parts that explain them all.
class LinkBlame {
 public:
  struct Finding {
    Verdict verdict;
    std::vector<PartId> excused;  ///< Other parts whose flaps it accounts for.
  };

  LinkBlame(const Rule& rule, const Fleet& fleet) : fleet_(&fleet) {
    if (!rule.count) return;
    within_ = rule.count->within;
    gather_ = rule.count->gather;
    at_least_ = rule.count->at_least;
  }

  /// For how long after a verdict the same event can still accuse links.
  [[nodiscard]] Duration echo() const { return std::max(within_, gather_); }
  [[nodiscard]] Time due() const { return due_; }

  void note_flap(const Signal& signal) { grown_to(flapped_at_, signal.node, never) = signal.at; }

  /// The verdict's subject is the link.
  void accuse(Verdict verdict) {
    if (accused_.empty()) {
      due_ = after(verdict.at, gather_);
      opened_ = verdict.signal.at;
    }
    opened_ = std::min(opened_, verdict.signal.at);
    const PartId link = verdict.subject;
    accused_.insert_or_assign(link, std::move(verdict));
  }

  std::vector<Finding> conclude() {
    std::vector<PartId> links;
    links.reserve(accused_.size());
    for (const auto& accusation : accused_) links.push_back(accusation.first);
    std::vector<NodeId> flapped = nodes_below(*fleet_, links);
    std::erase_if(flapped, [&](NodeId node) {
      const Time at = grown_to(flapped_at_, node, never);
      return at == never || opened_ - at > within_;
    });
    std::vector<Finding> findings;
    for (const Culprit& culprit : cover(*fleet_, links, std::move(flapped), at_least_)) {
      findings.push_back(finding_for(culprit));
    }
    accused_.clear();
    due_ = never;
    return findings;
  }

  void fields(auto& archive) { archive(flapped_at_, accused_, opened_, due_); }

 private:
  [[nodiscard]] Finding finding_for(const Culprit& culprit) const {
    const Part& part = fleet_->parts[culprit.part];
    Finding finding{accused_.begin()->second, reachable(*fleet_, {culprit.part}, &Part::children)};
    std::vector<Evidence> evidence;
    for (const auto& [link, verdict] : accused_) {
      if (!is_below(part, verdict.signal.node)) continue;
      finding.verdict = verdict;
      finding.excused.push_back(link);
      if (!verdict.evidence.empty()) evidence.push_back(verdict.evidence.back());
    }
    if (const auto own = accused_.find(culprit.part); own != accused_.end()) {
      finding.verdict = own->second;
    } else {
      std::stable_sort(evidence.begin(), evidence.end(),
                       [](const Evidence& a, const Evidence& b) { return a.at < b.at; });
      const auto kept = std::min<std::ptrdiff_t>(std::ssize(evidence), evidence_limit);
      finding.verdict.evidence.assign(evidence.end() - kept, evidence.end());
      finding.verdict.count = culprit.explains;
      finding.verdict.subject = culprit.part;
    }
    finding.verdict.at = due_;
    return finding;
  }

  const Fleet* fleet_;
  Duration within_ = 0;
  Duration gather_ = 0;
  std::uint32_t at_least_ = 1;
  std::vector<Time> flapped_at_;  ///< By node.
  std::map<PartId, Verdict> accused_;
  Time opened_ = 0;
  Time due_ = never;
};

}  // namespace fleet::detail
