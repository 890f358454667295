#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "fleet/kernel/key_ids.hpp"
#include "fleet/model/matcher.hpp"
#include "fleet/model/verdict.hpp"
#include "fleet/triage/rules_by_name.hpp"

namespace fleet::detail {

/// Finds the rules that concern a signal. Each type of signal is tried against the whole policy
/// once, so a long policy costs no more per signal than a short one.
class RuleIndex {
 public:
  struct Candidate {
    Id rule = no_id;
    bool neighbour = false;  ///< It is the rule's `unless` that the signal may fit.
    bool certain = false;
    bool direct = false;     ///< It is certain, and the rule has no filter.
    std::uint8_t reach = 0;  ///< What a match means for the signal.
  };

  /// In the policy's order. It lasts as long as the index.
  struct Candidates {
    std::vector<Candidate> usual;
    std::vector<Candidate> for_unmatched;
  };

  /// Bits of `Candidate::reach`: some rule matches, and one does that can close the signal.
  static constexpr std::uint8_t matched = 1, claimed = 2;

  /// `filtered` says, by rule, whether it has a filter.
  RuleIndex(const Policy& policy, const Fleet& fleet, const Vocabulary& names,
            const FleetView& view, std::vector<bool> filtered)
      : policy_(&policy),
        fleet_(&fleet),
        names_(&names),
        view_(&view),
        filtered_(std::move(filtered)) {}

  [[gnu::always_inline]] const Candidates& of(const Signal& signal) {
    const bool plain = (signal.name & signal.source & signal.detail) == no_id &&
                       (signal.code | signal.action) == 0;
    if (!plain) return look_up(signal, no_id, {});
    const Candidates*& known = plain_[kind_of(signal)];
    if (known == nullptr) known = &look_up(signal, no_id, {});
    return *known;
  }

  /// For a signal that the rule `by` has raised, or with `no_id` for an observed one.
  [[gnu::noinline]] const Candidates& look_up(const Signal& signal, Id by, const Raised& raised) {
    const Id flags = (Attributes(signal, *names_).empty() ? 0 : 1) + (raised.copy ? 2 : 0);
    const Id type =
        types_.intern({pair_key(signal.action << 12U | flags << 8U | kind_of(signal), signal.code),
                       pair_key(signal.name, signal.source), pair_key(by, raised.name),
                       pair_key(raised.source, raised.action)});
    if (type == by_type_.size()) by_type_.emplace_back();
    std::unique_ptr<Candidates>& known = by_type_[type];
    if (!known) known = std::make_unique<Candidates>(list(signal, by, raised));
    return *known;
  }

  /// For a candidate that is not certain.
  bool fits(const Candidate& candidate, const Signal& signal, const Rewording& words) {
    Matchers& rule = matchers_[candidate.rule];
    if (candidate.neighbour) return rule.unless && (*rule.unless)(signal, *view_, words);
    return rule.match(signal, *view_, words) && !rule.except(signal, *view_, words);
  }

  /// The rules that have been candidates for a signal of this kind, and that count for each node or
  /// job. So many counts lie outside the processor's cache.
  [[nodiscard]] const std::vector<Id>& counting_widely(SignalKind kind) const {
    return counting_widely_[static_cast<std::size_t>(kind)];
  }

 private:
  struct Matchers {
    Matcher match;
    Matcher except;
    std::optional<Matcher> unless;
  };

  static Id kind_of(const Signal& signal) {
    return 8 * static_cast<Id>(signal.kind) + 2 * Id{signal.fatal} + (signal.outage ? 1 : 0);
  }

  void make_matchers() {
    const auto matcher = [&](const Matches& matches) {
      return Matcher(matches, policy_->xids, *fleet_, *names_);
    };
    matchers_.reserve(policy_->rules.size());
    for (const Rule& rule : policy_->rules) {
      matchers_.push_back({matcher(rule.match), matcher(rule.except), std::nullopt});
      if (rule.unless) matchers_.back().unless = matcher(rule.unless->match);
    }
  }

  /// The first rule that sees what `by` raises.
  [[nodiscard]] Id first_after(Id by) const {
    if (by == no_id) return 0;
    const std::optional<Raise>& raise = policy_->rules[by].raise;
    Id last_skipped = by;
    for (Id id = by; raise && !raise->after.empty() && id < policy_->rules.size(); ++id) {
      if (policy_->rules[id].name == raise->after) last_skipped = id;
    }
    return last_skipped + 1;
  }

  [[gnu::noinline]] Candidates list(const Signal& signal, Id by, const Raised& raised) {
    using enum Matcher::Fit;
    if (matchers_.empty()) make_matchers();
    const Rewording words = raised.words(*policy_);
    Candidates found;
    const Id first = first_after(by);
    for (const Id rule :
         by_name_.worth_trying(words.name.empty() ? names_->words[signal.name] : words.name)) {
      if (rule < first) continue;
      Matchers& matchers = matchers_[rule];
      const Rule& spec = policy_->rules[rule];
      const auto neighbour =
          matchers.unless ? matchers.unless->by_report(signal, *view_, words) : no;
      if (neighbour != no) found.usual.push_back({rule, true, neighbour == yes});
      // A copy is not copied again, so that the work stays linear.
      if (raised.copy && spec.raise && !spec.raise->replaces) continue;
      const auto match = matchers.match.by_report(signal, *view_, words);
      const auto except = match == no ? yes : matchers.except.by_report(signal, *view_, words);
      if (except == yes) continue;
      const bool certain = match == yes && except == no;
      const std::uint8_t reach = spec.passes_on() ? matched : matched | claimed;
      (spec.unmatched ? found.for_unmatched : found.usual)
          .push_back({rule, false, certain, certain && !filtered_[rule], reach});
      note_count(rule, signal.kind);
    }
    return found;
  }

  void note_count(Id rule, SignalKind kind) {
    constexpr std::size_t most_worth_fetching = 8;
    const std::optional<Count>& count = policy_->rules[rule].count;
    std::vector<Id>& known = counting_widely_[static_cast<std::size_t>(kind)];
    if (count && (count->per == "node" || count->per == "job") &&
        known.size() < most_worth_fetching && std::count(known.begin(), known.end(), rule) == 0) {
      known.push_back(rule);
    }
  }

  const Policy* policy_;
  const Fleet* fleet_;
  const Vocabulary* names_;
  const FleetView* view_;
  std::vector<bool> filtered_;
  RulesByName by_name_{*policy_};
  std::vector<Matchers> matchers_;
  KeyIds<4> types_;
  std::vector<std::unique_ptr<Candidates>> by_type_;
  std::array<const Candidates*, 8 * signal_kind_names.size()> plain_{};
  std::array<std::vector<Id>, signal_kind_names.size()> counting_widely_;
};

}  // namespace fleet::detail
