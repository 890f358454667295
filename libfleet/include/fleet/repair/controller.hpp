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
#include "fleet/repair/visit.hpp"

namespace fleet {
namespace detail {
class Foresight;
}  // namespace detail

/// The repair controller: verdicts and answers in, commands and decisions out. Feed it, then call
/// `reconcile` whenever the clock reaches `next_wake`. Its arguments must outlive it.
class Controller {
 public:
  Controller(const Policy& policy, const Fleet& fleet, const Vocabulary& names,
             const FleetView& view)
      : office_(policy, fleet, names, view) {}

  /// Before anything else, for a fleet that is not all Healthy.
  void adopt(Time now, const Initial& initial, ControllerOutput& out) {
    open(now, out);
    detail::adopt(office_, initial);
  }

  void submit(Verdict verdict) {
    now_ = std::max(now_, verdict.at);
    inbox_.push_back(std::make_shared<const Verdict>(std::move(verdict)));
  }

  /// An answer to a command that has since been superseded is ignored.
  void answer(Time now, const Answer& answer) {
    now_ = now;
    detail::NodeFile& file = office_.files.at(answer.node);
    if (answer.token != file.token) return;
    file.work.reply = answer.reply;
    office_.rota.visit_next_pass(answer.node);
  }

  /// Takes effect at once; any transition that follows waits for the next pass.
  void obey(const Order& order, ControllerOutput& out) {
    open(order.at, out);
    detail::obey(office_, order);
  }

  /// Tells it the time when there is nothing else to tell, so that `next_wake` is not in the past.
  void wait_until(Time now) { now_ = now; }

  /// `never` when there is nothing to do until the next input.
  [[nodiscard]] Time next_wake() const {
    const bool busy = !inbox_.empty() || office_.rota.has_visits();
    const Time due = busy ? now_ : std::min(office_.rota.next_alarm(), office_.guards.next_page());
    const Duration period = office_.policy.reconcile_every;
    return period == 0 ? due : round_up(std::max({due, now_, last_pass_ + 1}), period);
  }

  /// One pass: takes the verdicts that have arrived, then moves each node at most one step.
  void reconcile(Time now, ControllerOutput& out) {
    open(now, out);
    last_pass_ = now;
    for (const detail::SharedVerdict& verdict : inbox_) detail::take(office_, verdict);
    inbox_.clear();
    detail::Rota& rota = office_.rota;
    rota.begin_pass(now, [this](NodeId node) { return office_.turn_of(node); });
    for (NodeId node = rota.next_visit(); node != no_id; node = rota.next_visit()) {
      detail::visit(office_, node);
    }
    office_.guards.send_due_pages();
  }

  [[nodiscard]] State state(NodeId node) const { return office_.files.at(node).state; }
  [[nodiscard]] bool has_ticket(NodeId node) const { return office_.files.at(node).ticket; }
  [[nodiscard]] bool removed(NodeId node) const { return office_.files.at(node).removed; }
  [[nodiscard]] std::vector<std::string_view> marks(NodeId node) const {
    return office_.marks.of(office_.files.at(node));
  }
  [[nodiscard]] GuardWaits waits(Time now) const {
    return office_.guards.waits(now, office_.files);
  }

  /// For `restore` in the same release, with the same policy, fleet and vocabulary.
  [[nodiscard]] std::string save() const {
    detail::Writer writer;
    writer(shape(), office_, inbox_, now_, last_pass_);
    return detail::sealed(std::move(writer).bytes());
  }

  /// Throws `std::invalid_argument` on bytes that are damaged or from another policy or fleet.
  void restore(std::string_view saved) {
    detail::Reader reader(detail::unsealed(saved));
    std::uint64_t saved_shape = 0;
    reader(saved_shape);
    if (saved_shape != shape()) {
      throw std::invalid_argument("saved state is from another policy or fleet");
    }
    reader(office_, inbox_, now_, last_pass_);
    reader.expect_end();
    office_.rota.restored();
  }

 private:
  friend class detail::Foresight;

  /// A depth of 1 fetches what the memory of depth 0 points to.
  void prefetch(NodeId node, int depth = 0) const {
    office_.history.prefetch(node, depth);
    if (depth > 0) return;
    detail::prefetch(office_.files[node]);
    office_.rota.prefetch(node);
    office_.guards.prefetch(node);
  }

  void open(Time now, ControllerOutput& out) {
    now_ = now;
    office_.journal.open(now, out);
    office_.spares_claimed = 0;
  }

  [[nodiscard]] std::uint64_t shape() const {
    const Policy& policy = office_.policy;
    std::uint64_t hash = detail::mix(office_.files.size());
    for (const Rule& rule : policy.rules) hash = detail::hash_text(rule.name, hash + 1);
    for (const VerdictClass& each : policy.classes) hash = detail::hash_text(each.name, hash + 2);
    for (const Rung& rung : policy.ladder) hash = detail::hash_text(rung.action, hash + 3);
    for (const Guard& guard : policy.guards) hash = detail::hash_text(guard.per, hash + 4);
    return hash;
  }

  detail::Office office_;
  std::vector<detail::SharedVerdict> inbox_;
  Time now_ = 0;
  Time last_pass_ = -1;
};

}  // namespace fleet
