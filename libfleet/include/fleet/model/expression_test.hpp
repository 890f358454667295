#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "fleet/kernel/key_ids.hpp"
#include "fleet/model/signal_inputs.hpp"

namespace fleet::detail {

/// Tests signals against a match's `when`. It remembers each answer by the inputs that were read
/// for it, so a signal that differs in nothing else costs a few comparisons.
class ExpressionTest {
 public:
  ExpressionTest(const std::vector<cel::Program>& programs, SignalInputs::Context context)
      : programs_(&programs), context_(context) {}

  struct Answer {
    bool holds = false;
    /// It read only the signal's kind, code, name, source, action and `fatal`, and at most that it
    /// has no attributes.
    bool by_report = true;
  };

  /// An expression that gives an error, or no truth value, does not hold.
  Answer operator()(const Signal& signal, const FleetView& view, const Rewording& words) {
    for (Id at = 0; at < tree_.size();) {
      const Branch& branch = tree_[at];
      if (branch.is_leaf) return branch.answer;
      const Id edge = edges_.find({at, key(branch.reads, signal, view, words)});
      at = edge == no_id ? no_id : edge + 1;
    }
    return evaluate(signal, view, words);
  }

 private:
  static constexpr std::size_t most_branches = 1 << 14;

  /// Evaluation is deterministic, so what it reads next follows from what it has read.
  struct Branch {
    bool is_leaf = true;
    Answer answer;
    Input reads{};
  };

  class Traced final : public cel::Inputs {
   public:
    Traced(const Signal& signal, const Rewording& words, const FleetView& view,
           SignalInputs::Context context)
        : inputs_(signal, words, view, context) {}

    cel::Value operator[](std::size_t index) override {
      const auto input = static_cast<Input>(index);
      if (std::count(read.begin(), read.end(), input) == 0) read.push_back(input);
      return inputs_[index];
    }

    std::vector<Input> read;

   private:
    SignalInputs inputs_;
  };

  /// Remembers the answer.
  [[gnu::noinline]] Answer evaluate(const Signal& signal, const FleetView& view,
                                    const Rewording& words) {
    Traced inputs(signal, words, view, context_);
    Answer answer{std::all_of(programs_->begin(), programs_->end(), [&](const cel::Program& each) {
      return cel::evaluate(each, each.root(), inputs).is(true);
    })};
    if (tree_.size() > most_branches) *this = {*programs_, context_};
    if (tree_.empty()) tree_.emplace_back();
    Id at = 0;
    for (const Input input : inputs.read) {
      answer.by_report = answer.by_report && is_of_report(input, signal);
      Branch& branch = tree_[at];
      branch.is_leaf = false;
      branch.reads = input;
      at = edges_.intern({at, key(input, signal, view, words)}) + 1;
      if (at == tree_.size()) tree_.emplace_back();
    }
    return tree_[at].answer = answer;
  }

  [[nodiscard]] bool is_of_report(Input input, const Signal& signal) const {
    if (input == Input::attributes || input == Input::lists) return lacks_attributes(signal);
    return input <= Input::outage || input == Input::fleet_labels;
  }

  [[nodiscard]] bool lacks_attributes(const Signal& signal) const {
    return Attributes(signal, *context_.names).empty();
  }

  /// Signals with the same key for an input have the same value for it.
  [[nodiscard]] std::uint64_t key(Input input, const Signal& signal, const FleetView& view,
                                  const Rewording& words) const {
    // A reworded text is the policy's own, so its address tells it from any other, and from an id.
    const auto either = [](std::string_view reworded, Id id) -> std::uint64_t {
      return reworded.empty() ? id : ~std::uint64_t{std::bit_cast<std::uintptr_t>(reworded.data())};
    };
    switch (input) {
      case Input::kind:
      case Input::outage:
        return 2 * static_cast<std::uint64_t>(signal.kind) + (signal.outage ? 1 : 0);
      case Input::code:
      case Input::xid_action:
        return pair_key(static_cast<Id>(signal.kind), signal.code);
      case Input::name:
        return either(words.name, signal.name);
      case Input::source:
        return either(words.source, signal.source);
      case Input::action:
        return either(words.action, signal.action);
      case Input::fatal:
        return signal.fatal;
      case Input::gpu:
        return signal.gpu;
      case Input::value:
        return std::bit_cast<std::uint64_t>(signal.value);
      case Input::node:
        return signal.node;
      case Input::labels:
        return context_.fleet->group_of[signal.node];
      case Input::job:
      case Input::job_labels:
        return job_of(signal, view);
      case Input::fleet_labels:
        return 0;
      case Input::detail:
        return signal.detail;
      default:
        return lacks_attributes(signal) ? no_id : signal.detail;
    }
  }

  const std::vector<cel::Program>* programs_;
  SignalInputs::Context context_;
  std::vector<Branch> tree_;  ///< The first is the root.
  KeyIds<2>
      edges_;  ///< By a branch and the key of what it reads. Edge 0 leads to branch 1, and so on.
};

}  // namespace fleet::detail
