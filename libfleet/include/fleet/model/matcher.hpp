#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/kernel/letter_case.hpp"
#include "fleet/model/expression_test.hpp"

namespace fleet::detail {

enum class LetterCase : std::uint8_t { matters, ignored };

/// `*` stands for any run of bytes and `?` for any one.
constexpr bool glob_match(std::string_view pattern, std::string_view text,
                          LetterCase letter_case = LetterCase::matters) {
  const auto fold = [letter_case](char letter) {
    return letter_case == LetterCase::ignored ? lower_letter(letter) : letter;
  };
  std::size_t next = 0;
  std::size_t after_star = 0;  // Only the last star ever needs to take more.
  std::size_t star_end = 0;
  for (std::size_t at = 0; at < text.size();) {
    const bool more = next < pattern.size();
    if (more && pattern[next] == '*') {
      after_star = ++next;
      star_end = at;
    } else if (more && (pattern[next] == '?' || fold(pattern[next]) == fold(text[at]))) {
      ++next;
      ++at;
    } else if (after_star != 0) {
      next = after_star;
      at = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

inline bool any_glob_fits(const Globs& globs, std::string_view text, LetterCase letter_case) {
  return std::any_of(globs.begin(), globs.end(),
                     [&](const std::string& glob) { return glob_match(glob, text, letter_case); });
}

/// The values of `wanted` are globs.
inline bool fits_labels(const Labels& wanted, const Labels& labels) {
  return std::all_of(wanted.begin(), wanted.end(), [&](const auto& label) {
    const auto found = labels.find(label.first);
    return found != labels.end() && glob_match(label.second, found->second);
  });
}

/// Tests signals against `Matches`. It refers to its arguments, which must outlive it.
/// A signal that lacks a name, a source, a job or a label fits no pattern for it, not even `*`.
class Matcher {
 public:
  enum class Fit : std::uint8_t { no, depends, yes };

  Matcher(const Matches& matches, const XidTable& xids, const Fleet& fleet, const Vocabulary& names)
      : matches_(&matches), xids_(&xids), fleet_(&fleet), names_(&names) {}

  bool operator()(const Signal& signal, const FleetView& view, const Rewording& words = {}) {
    for (std::size_t index = 0; index < matches_->size(); ++index) {
      const Match& match = (*matches_)[index];
      if (fits_type(index, signal, words) && fits_report(index, signal, words) &&
          (!asks_place(match) || fits_place(index, signal, view)) &&
          (match.when.empty() || test(index)(signal, view, words).holds)) {
        return true;
      }
    }
    return false;
  }

  /// The answer for all signals with this one's kind, code, name and `outage`.
  Fit by_type(const Signal& signal) {
    Fit fit = Fit::no;
    for (std::size_t index = 0; index < matches_->size(); ++index) {
      const Match& match = (*matches_)[index];
      if (!fits_type(index, signal, {})) continue;
      if (!asks_report(match) && !asks_place(match) && match.when.empty()) return Fit::yes;
      fit = Fit::depends;
    }
    return fit;
  }

  /// Likewise for those that also have its source, action and `fatal`, and attributes if it has
  /// any.
  Fit by_report(const Signal& signal, const FleetView& view, const Rewording& words) {
    Fit fit = Fit::no;
    for (std::size_t index = 0; index < matches_->size(); ++index) {
      const Match& match = (*matches_)[index];
      if (!fits_type(index, signal, words) || !fits_report(index, signal, words)) continue;
      const auto [holds, by_report] = match.when.empty() ? ExpressionTest::Answer{true, true}
                                                         : test(index)(signal, view, words);
      if (by_report && !holds) continue;
      if (by_report && !asks_place(match)) return Fit::yes;
      fit = Fit::depends;
    }
    return fit;
  }

 private:
  /// Answers by id, worked out when first asked for.
  using Memo = std::vector<Fit>;
  struct Memos {
    Memo name, source, node, job, group, action;
    std::optional<ExpressionTest> when;
  };

  static bool asks_job(const Match& match) {
    return !match.job.empty() || !match.job_labels.empty();
  }

  static bool asks_report(const Match& match) {
    return !match.fatal.empty() || !match.source.empty() || !match.action.empty();
  }

  static bool asks_place(const Match& match) {
    return !match.node.empty() || !match.labels.empty() || asks_job(match);
  }

  template <class Value>
  static bool listed(const std::vector<Value>& values, const Value& value) {
    return std::find(values.begin(), values.end(), value) != values.end();
  }

  bool recall(std::size_t index, Memo Memos::*which, Id id, const auto& work_out) {
    if (id == no_id) return false;
    if (memos_.empty()) memos_.resize(matches_->size());
    Memo& memo = memos_[index].*which;
    if (id >= memo.size()) memo.resize(std::size_t{id} + 1, Fit::depends);
    if (memo[id] == Fit::depends) memo[id] = work_out() ? Fit::yes : Fit::no;
    return memo[id] == Fit::yes;
  }

  /// `reworded`, unless it is empty, stands in for the text of `id`.
  bool fits_globs(std::size_t index, Memo Memos::*which, const Globs& globs, const Names& names,
                  Id id, std::string_view reworded = {},
                  LetterCase letter_case = LetterCase::matters) {
    if (globs.empty()) return true;
    if (!reworded.empty()) return any_glob_fits(globs, reworded, letter_case);
    return recall(index, which, id, [&] { return any_glob_fits(globs, names[id], letter_case); });
  }

  bool fits_action(std::size_t index, ActionId action, std::string_view reworded) {
    const Globs& globs = (*matches_)[index].action;
    if (globs.empty()) return true;
    if (!reworded.empty()) return any_glob_fits(globs, reworded, LetterCase::ignored);
    return action != 0 && recall(index, &Memos::action, action, [&] {
             return any_glob_fits(globs, names_->actions[action], LetterCase::ignored);
           });
  }

  [[nodiscard]] const XidFacts* facts_of(const Signal& signal) const {
    if (signal.kind != SignalKind::xid) return nullptr;
    const auto found = xids_->find(signal.code);
    return found == xids_->end() ? nullptr : &found->second;
  }

  [[nodiscard]] bool fits_kind(EnumSet<SignalKind> kinds, const Signal& signal) const {
    if (kinds.empty() || kinds.contains(signal.kind)) return true;
    if (signal.outage && kinds.contains(SignalKind::outage)) return true;
    const XidFacts* facts = facts_of(signal);
    return facts != nullptr && facts->kind && kinds.contains(*facts->kind);
  }

  bool fits_type(std::size_t index, const Signal& signal, const Rewording& words) {
    const Match& match = (*matches_)[index];
    const auto fits_code = [&](const std::vector<std::uint32_t>& codes, SignalKind kind) {
      return codes.empty() || (signal.kind == kind && listed(codes, signal.code));
    };
    if (!fits_code(match.xid, SignalKind::xid) || !fits_code(match.sxid, SignalKind::sxid) ||
        !fits_kind(match.kind, signal)) {
      return false;
    }
    if (!match.xid_action.empty()) {
      const XidFacts* facts = facts_of(signal);
      if (facts == nullptr || !listed(match.xid_action, facts->action)) return false;
    }
    return fits_globs(index, &Memos::name, match.name, names_->words, signal.name, words.name,
                      LetterCase::ignored);
  }

  bool fits_report(std::size_t index, const Signal& signal, const Rewording& words) {
    const Match& match = (*matches_)[index];
    return (match.fatal.empty() || match.fatal.contains(signal.fatal)) &&
           fits_globs(index, &Memos::source, match.source, names_->words, signal.source,
                      words.source) &&
           fits_action(index, signal.action, words.action);
  }

  bool fits_place(std::size_t index, const Signal& signal, const FleetView& view) {
    const Match& match = (*matches_)[index];
    if (!fits_globs(index, &Memos::node, match.node, names_->nodes, signal.node)) return false;
    if (!match.labels.empty() && !recall(index, &Memos::group, fleet_->group_of[signal.node], [&] {
          return fits_labels(match.labels, fleet_->group(signal.node).labels);
        })) {
      return false;
    }
    if (!asks_job(match)) return true;
    const JobId job = job_of(signal, view);
    if (job == no_id || !fits_globs(index, &Memos::job, match.job, names_->jobs, job)) return false;
    if (match.job_labels.empty()) return true;
    const Labels* labels = view.labels_of(job);
    return labels != nullptr && fits_labels(match.job_labels, *labels);
  }

  ExpressionTest& test(std::size_t index) {
    if (memos_.empty()) memos_.resize(matches_->size());
    std::optional<ExpressionTest>& when = memos_[index].when;
    if (!when) when.emplace((*matches_)[index].when, SignalInputs::Context{xids_, fleet_, names_});
    return *when;
  }

  const Matches* matches_;
  const XidTable* xids_;
  const Fleet* fleet_;
  const Vocabulary* names_;
  std::vector<Memos> memos_;  ///< As `matches_`.
};

}  // namespace fleet::detail
