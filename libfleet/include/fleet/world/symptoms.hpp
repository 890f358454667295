#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "fleet/world/active_fault.hpp"

namespace fleet::detail {

/// The signals that faults give, repeat and clear.
class Symptoms {
 public:
  Symptoms(Ground& ground, std::vector<ActiveFault>& faults) : ground_(ground), faults_(faults) {}

  void begin(Id slot) {
    ActiveFault& fault = faults_[slot];
    if (fault.recorded) {
      if (fault.last_signal) show(slot, *fault.last_signal);
      return;
    }
    for (std::uint32_t index = 0; index < fault.type->signals.size(); ++index) {
      const Symptom& symptom = fault.type->signals[index];
      if (!fault.chance(symptom.chance)) continue;
      if (symptom.after == 0) {
        strike(slot, index);
      } else {
        ground_.schedule(after(ground_.now, symptom.after),
                         {Cue::symptom, false, slot, fault.generation, index});
      }
    }
  }

  void strike(Id slot, std::uint32_t index) {
    const ActiveFault& fault = faults_[slot];
    const Symptom& symptom = fault.type->signals[index];
    show(slot, symptom.signal);
    ground_.schedule(after(ground_.now, std::max<Duration>(symptom.every, 1)),
                     {Cue::symptom, fault.ends == never, slot, fault.generation, index});
  }

  void show(Id slot, Signal signal) {
    ActiveFault& fault = faults_[slot];
    signal.node = fault.node;
    if (fault.gpu != no_id) signal.gpu = fault.gpu;
    const bool earlier = fault.signalled;
    note(slot, signal);
    // A node that is being reset or rebooted logs nothing.
    const bool sent = !ground_.machines[fault.node].acting && ground_.emit(charged(signal));
    fault.signalled = earlier || sent;
  }

  /// Remembers a signal of the fault, to clear it at the end and to repeat it if it is ignored.
  void note(Id slot, const Signal& signal) {
    ActiveFault& fault = faults_[slot];
    fault.signalled = true;
    fault.last_signal = signal;
    if ((stands(signal) || signal.until != never) && !holds(fault, signal)) {
      fault.standing.push_back(signal);
    }
    if (!fault.own()) return;
    fault.reminder_gap = fault.type->reminds;
    remind_later(slot);
  }

  bool remind(Id slot) {
    ActiveFault& fault = faults_[slot];
    if (fault.reminder > ground_.now) {
      ground_.schedule(fault.reminder, {Cue::reminder, true, slot, fault.generation});
      return false;
    }
    fault.reminder = never;
    if (ground_.machines[fault.node].attended_since != never) return false;
    fault.signalled |= ground_.emit(charged(*fault.last_signal));
    fault.reminder_gap = after(fault.reminder_gap, fault.reminder_gap);
    remind_later(slot);
    return true;
  }

  /// A fault that is still there shows itself again when its node returns to service.
  void back_in_service(NodeId node) {
    for (const Id slot : ground_.machines[node].faults) {
      const ActiveFault& fault = faults_[slot];
      if (!fault.own() || !fault.last_signal || fault.type->reminds == never) continue;
      show(slot, *fault.last_signal);
    }
  }

  /// The fault must already be off its machine's list.
  void end(ActiveFault& fault) {
    const std::vector<Id>& others = ground_.machines[fault.node].faults;
    for (Signal& signal : fault.standing) {
      if (std::any_of(others.begin(), others.end(),
                      [&](Id other) { return holds(faults_[other], signal); })) {
        continue;
      }
      signal.clears = true;
      ground_.emit(signal);
    }
    fault.standing.clear();
    fault.reminder = never;
  }

  static bool holds(const ActiveFault& fault, const Signal& signal) {
    return std::any_of(fault.standing.begin(), fault.standing.end(),
                       [&](const Signal& each) { return same_alert(each, signal); });
  }

  /// With the job that runs on its node, which the fault may be about to kill.
  [[nodiscard]] Signal charged(Signal signal) const {
    if (signal.job == no_id) signal.job = ground_.job_on[signal.node];
    return signal;
  }

 private:
  void remind_later(Id slot) {
    ActiveFault& fault = faults_[slot];
    const Time at = after(ground_.now, std::max<Duration>(fault.reminder_gap, 1));
    if (at < std::exchange(fault.reminder, at)) {
      ground_.schedule(at, {Cue::reminder, true, slot, fault.generation});
    }
  }

  Ground& ground_;
  std::vector<ActiveFault>& faults_;
};

}  // namespace fleet::detail
