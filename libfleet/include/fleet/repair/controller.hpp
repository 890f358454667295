#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/kernel/archive.hpp"
#include "fleet/repair/adoption.hpp"
#include "fleet/repair/orders.hpp"
#include "fleet/repair/test_schedule.hpp"

namespace fleet {

class BuiltinControlPlane;

/// The repair controller: verdicts and answers in, commands and decisions out. Feed it, then call
/// `reconcile` whenever the clock reaches `next_wake`. Its arguments must outlive it.
class Controller {
 public:
  Controller(const Policy& policy, const Fleet& fleet, const Vocabulary& names,
             const FleetView& view)
      : fleet_(fleet), state_(policy, fleet, names, view), schedule_(policy, fleet) {}

  /// Call it first, if the fleet does not start all Healthy.
  void adopt(Time now, const Initial& initial, ControllerOutput& out) {
    open(now, out);
    detail::adopt(state_, initial);
  }

  void submit(Verdict verdict) {
    detail::expects(verdict.stage != Stage::decided || verdict.rule < state_.policy.rules.size(),
                    "a verdict names a rule of the policy");
    detail::expects(verdict.blames != About::node || verdict.subject < state_.records.size(),
                    "a verdict blames a node of the fleet");
    now_ = std::max(now_, verdict.at);
    inbox_.push_back(std::move(verdict));
  }

  /// An answer to a command that has since been superseded is ignored.
  void answer(Time now, const Answer& answer) {
    now_ = now;
    detail::NodeRecord& record = state_.records.at(answer.node);
    const bool as_peer = answer.token == detail::peer_drain_token;
    if (answer.token != record.token && !as_peer) return;
    const bool drained = as_peer || (record.state == State::draining && !record.work.moved);
    if ((drained && state_.domains.note_drained(answer.node, as_peer)) || as_peer) return;
    record.work.reply = answer.reply;
    state_.work_queue.add_to_next_pass(answer.node);
  }

  /// Takes effect at once; any transition that follows waits for the next pass.
  void obey(const Order& order, ControllerOutput& out) {
    detail::expects(order.node < state_.records.size() || order.deed == Deed::reset_breaker ||
                        order.deed == Deed::restart_controller,
                    "an order names a node of the fleet");
    open(order.at, out);
    detail::obey(state_, order);
  }

  /// Advances the clock without input, so that `next_wake` is not in the past.
  void wait_until(Time now) { now_ = now; }

  /// `never` when there is nothing to do until the next input.
  [[nodiscard, gnu::always_inline]] Time next_wake() const {
    const Time due = std::min(next_work(), std::max(schedule_.next(), now_));
    const Duration period = state_.policy.reconcile_every;
    return period == 0 ? due : round_up(std::max({due, now_, last_pass_ + 1}), period);
  }

  /// Whether it has more to wake for than the next scheduled tests.
  [[nodiscard]] bool busy() const { return next_work() != never; }

  /// One pass: takes the verdicts that have arrived, then moves each node at most one step.
  void reconcile(Time now, ControllerOutput& out) {
    open(now, out);
    last_pass_ = now;
    for (Verdict& verdict : inbox_) {
      detail::apply_verdict(state_, state_.journal.attaches_verdicts
                                        ? std::make_shared<const Verdict>(std::move(verdict))
                                        : detail::lent(verdict));
    }
    inbox_.clear();
    state_.guards.end_due_cooldowns();
    detail::WorkQueue& work_queue = state_.work_queue;
    work_queue.begin_pass(now, [this](NodeId node) { return state_.priority_of(node); });
    for (NodeId node = work_queue.pop(); node != no_id; node = work_queue.pop()) {
      detail::reconcile_node(state_, node);
    }
    schedule_.open_due(state_);
    state_.guards.send_due_pages();
  }

  [[nodiscard]] State state(NodeId node) const { return state_.records.at(node).state; }
  [[nodiscard]] bool has_ticket(NodeId node) const { return state_.records.at(node).ticket; }
  [[nodiscard]] bool removed(NodeId node) const { return state_.records.at(node).removed; }
  [[nodiscard]] std::vector<std::string_view> marks(NodeId node) const {
    return state_.marks.of(state_.records.at(node));
  }
  [[nodiscard]] GuardWaits waits(Time now) const {
    return state_.guards.waits(now, state_.records);
  }

  /// For `restore` in the same release, with the same policy, fleet and vocabulary.
  [[nodiscard]] std::string save() const {
    detail::Writer writer;
    writer(shape(), state_, schedule_, inbox_, now_, last_pass_);
    return detail::sealed(std::move(writer).bytes());
  }

  /// Throws `std::invalid_argument` on bytes that are damaged or from another policy or fleet.
  void restore(std::string_view saved) {
    if (load(saved) != fleet_.size()) refuse_state();
    state_.work_queue.restored(fleet_.size());
    state_.domain_needs.restored();
  }

  /// As `restore`, for a fleet that has since gained nodes at its end, or whose groups differ.
  /// The values of each guard's `per` label must have kept their order.
  void carry_over(std::string_view saved) {
    if (load(saved) > fleet_.size()) refuse_state();
    state_.records.resize(fleet_.size());
    state_.work_queue.restored(fleet_.size());
    state_.domain_needs.restored();
    state_.guards.fit_to(fleet_);
  }

  /// Another machine takes the id of a removed node.
  void renew(NodeId node) {
    detail::NodeRecord& record = state_.records.at(node);
    detail::expects(record.removed, "only a removed node is renewed");
    state_.history.forget(node);
    state_.guards.forget(node);
    record = {.token = record.token};
  }

 private:
  friend class BuiltinControlPlane;

  void attach_no_verdicts() { state_.journal.attaches_verdicts = false; }

  /// A depth of 1 fetches what the memory of depth 0 points to.
  [[gnu::flatten, gnu::noinline]] void prefetch(NodeId node, int depth) const {
    state_.history.prefetch(node, depth);
    if (depth > 0) return;
    detail::prefetch(state_.records[node]);
    state_.work_queue.prefetch(node);
    state_.guards.prefetch(node);
  }

  [[nodiscard, gnu::always_inline]] Time next_work() const {
    if (!inbox_.empty() || state_.work_queue.has_work()) return now_;
    return std::min(state_.work_queue.next_timer(), state_.guards.next_due());
  }

  [[noreturn]] static void refuse_state() {
    throw std::invalid_argument("saved state is from another policy, fleet or release");
  }

  /// Returns how many nodes the saved fleet had.
  std::size_t load(std::string_view saved) {
    detail::Reader reader(detail::unsealed(saved));
    std::uint64_t saved_shape = 0;
    reader(saved_shape);
    if (saved_shape != shape()) refuse_state();
    reader(state_, schedule_, inbox_, now_, last_pass_);
    reader.expect_end();
    return state_.records.size();
  }

  void open(Time now, ControllerOutput& out) {
    now_ = now;
    state_.journal.open(now, out);
    state_.spares_claimed.clear();
  }

  [[nodiscard]] std::uint64_t shape() const {
    const Policy& policy = state_.policy;
    std::uint64_t hash = detail::archive_layout;
    for (const Rule& rule : policy.rules) hash = detail::hash_text(rule.name, hash + 1);
    for (const VerdictClass& each : policy.classes) hash = detail::hash_text(each.name, hash + 2);
    for (const Rung& rung : policy.ladder) hash = detail::hash_text(rung.action, hash + 3);
    for (const Guard& guard : policy.guards) hash = detail::hash_text(guard.per, hash + 4);
    for (const ScheduledTest& test : policy.scheduled_tests)
      hash = detail::hash_text(test.name, hash + 5);
    return hash;
  }

  const Fleet& fleet_;
  detail::ControllerState state_;
  detail::TestSchedule schedule_;
  std::vector<Verdict> inbox_;
  Time now_ = 0;
  Time last_pass_ = -1;
};

}  // namespace fleet
