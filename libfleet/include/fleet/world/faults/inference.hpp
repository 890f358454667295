#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "fleet/world/faults/assumption_index.hpp"
#include "fleet/world/faults/faults.hpp"
#include "fleet/world/shifts.hpp"

namespace fleet::detail {

/// Turns recorded signals into the world's faults as they stream past. The records were made under
/// another policy, so what they show after the simulated repair has cured a fault is set aside.
class FaultInference {
 public:
  FaultInference(const Scenario& scenario, Faults& faults, Clock& clock, SignalChannel& signals)
      : uses(scenario.inference.assumptions.size()),
        scenario_(scenario),
        faults_(faults),
        clock_(clock),
        signals_(signals),
        inference_(scenario.inference),
        assumptions_(scenario) {}

  /// The signal as triage should see it, or null. It is valid until the next call.
  const Signal* admit(const Signal& signal) {
    if (is_history(signal.kind)) return pass_over(signal);
    const bool outage = records_outage(signal);
    if (signal.clears) return admit_clear(signal) ? &signal : nullptr;
    const Id assumption = inference_.on || outage ? assumptions_.find(signal) : no_id;
    const bool fault = outage || assumptions_.is_fault(assumption);
    return fault || signal.until != never ? admit_onset(signal, assumption, fault) : &signal;
  }

  /// Whether `admit` would pass it on and do nothing else.
  bool ignores(const Signal& signal) {
    if (signal.clears || signal.until != never || records_outage(signal) || is_history(signal.kind))
      return false;
    return !inference_.on || !assumptions_.may_be_fault(signal);
  }

  void prefetch(NodeId node, int depth) const {
    if (!episodes_.empty()) prefetch_list(episodes_[node], depth);
  }

  std::vector<std::uint64_t> uses;  ///< By assumption.
  std::uint64_t set_aside = 0;
  Time last_recorded = 0;  ///< The latest `until`.
  bool saw_fault = false;

 private:
  static constexpr std::size_t most_at_once = 64;

  const Signal* pass_over(const Signal& history) {
    if (history.until != never) last_recorded = std::max(last_recorded, history.until);
    return nullptr;
  }

  [[gnu::noinline]] const Signal* admit_onset(const Signal& signal, Id assumption, bool fault) {
    if (signal.until != never) last_recorded = std::max(last_recorded, signal.until);
    admitted_ = signal;
    admitted_.until = never;
    if (admitted_.onset != Onset::sudden) admitted_.value = 0;
    admitted_.onset = Onset::sudden;
    if (fault) {
      admitted_ = faults_.symptoms_.charged(admitted_);
      saw_fault = true;
      if (attach(signal, assumption, records_outage(signal))) return &admitted_;
      ++set_aside;
      return nullptr;
    }
    if (signal.until != never) {
      Signal clear = admitted_;
      clear.clears = true;
      signals_.deliver_at(signal.until, clear);
    }
    return &admitted_;
  }

  /// The recorded signals of one fault.
  struct Episode {
    FaultHandle fault;
    const FaultType* type = nullptr;
    Time until = 0;
    std::uint32_t cure = 0;
    bool outage = false;
    bool harmless = false;
  };

  static const FaultType& plain_outage() {
    static const FaultType type{std::string(name_of(SignalKind::outage))};
    return type;
  }

  [[nodiscard]] const FaultType& type_of(Id assumption) const {
    if (assumption == no_id) return plain_outage();
    return scenario_.fault_types[inference_.assumptions[assumption].type];
  }

  /// The episode that the signal continues, if any.
  Episode* episode_of(const Signal& signal, const FaultType& type, bool outage) {
    std::vector<Episode>& episodes = episodes_[signal.node];
    std::erase_if(episodes, [&](const Episode& each) { return each.until < signal.at; });
    if (episodes.size() > most_at_once) {
      const auto ends_sooner = [](const Episode& a, const Episode& b) { return a.until < b.until; };
      episodes.erase(std::min_element(episodes.begin(), episodes.end(), ends_sooner));
    }
    for (Episode& each : episodes) {
      const bool both_fatal = each.type->effect == Effect::kills && type.effect == Effect::kills &&
                              type.origin == each.type->origin;
      if (each.outage ? !outage : each.type == &type || both_fatal) return &each;
    }
    return nullptr;
  }

  /// Attaches the signal to an existing or a new fault. False if that fault has been cured.
  bool attach(const Signal& signal, Id assumption, bool outage) {
    if (episodes_.empty()) episodes_.resize(scenario_.fleet.size());
    const FaultType& type = type_of(assumption);
    ActiveFault fault = describe(signal, type, outage);
    Episode* episode = inference_.on ? episode_of(signal, type, outage) : nullptr;
    if (episode == nullptr) {
      if (assumption != no_id && inference_.on) ++uses[assumption];
      episode = &episodes_[signal.node].emplace_back(Episode{{}, &type, 0, fault.cure});
      episode->harmless = fault.origin == Origin::noise && !outage;
      episode->fault = begin(std::move(fault));
    } else if (faults_.active(episode->fault)) {
      if (outage) escalate(episode->fault.slot, fault);
    } else if (outage && (fault.cure > episode->cure || episode->harmless)) {
      // The real fleet needed more than the first signals suggested, so the cure did not hold.
      episode->fault = faults_.begin(std::move(fault), Outcome::returned);
    }
    if (outage) {
      episode->outage = true;
      episode->until = signal.until == never ? signal.at + inference_.gap : signal.until;
      // The real fleet repaired the whole node, so a later outage starts a new episode.
      for (Episode& other : episodes_[signal.node]) {
        if (!other.outage) other.until = signal.at - 1;
      }
    } else if (!episode->outage) {
      const Time last = signal.until == never ? signal.at : signal.until;
      episode->until = std::max(episode->until, last + inference_.gap);
    }
    const bool active = faults_.active(episode->fault);
    if (active) faults_.symptoms_.note(episode->fault.slot, signal);
    if (!inference_.on) episodes_[signal.node].clear();
    if (episode->harmless && !episode->outage) return true;
    return active && (outage || !faults_.health()[signal.node].acting);
  }

  /// Past so many faults on a node, an outage only extends one of its kind, so that the work stays
  /// linear. Returns that one's slot, or `no_id`.
  Id absorb(const ActiveFault& outage) {
    const std::vector<Id>& present = faults_.on(outage.node);
    if (present.size() < most_at_once || outage.drained > clock_.now()) return no_id;
    const auto like = std::find_if(present.rbegin(), present.rend(), [&](Id slot) {
      const ActiveFault& known = faults_[slot];
      return known.outage && !known.latent && known.type == outage.type &&
             known.cure == outage.cure &&
             known.person_takes.has_value() == outage.person_takes.has_value();
    });
    if (like == present.rend()) return no_id;
    ActiveFault& known = faults_.all_[*like];
    known.extended = true;
    if (outage.ends > known.ends)
      faults_.schedule(known.ends = outage.ends, TimerKind::fault_end, *like);
    if (outage.person_takes && after(clock_.now(), *outage.person_takes) >
                                   after(known.since, known.person_takes.value_or(0))) {
      known.since = clock_.now();
      known.person_takes = outage.person_takes;
    }
    known.repaired_by = std::max(known.repaired_by, outage.repaired_by);
    faults_.count(outage);
    faults_.observer_.outage_changed(known.node);
    return *like;
  }

  FaultHandle begin(ActiveFault fault) {
    const Id slot = fault.outage ? absorb(fault) : no_id;
    return slot == no_id ? faults_.begin(std::move(fault))
                         : FaultHandle{slot, faults_[slot].generation};
  }

  ActiveFault describe(const Signal& signal, const FaultType& type, bool outage) {
    ActiveFault fault = faults_.of_type(type, signal.node, no_id);
    faults_.locate(fault, signal);
    fault.recorded = true;
    fault.outage = outage;
    if (outage) fault.effect = Effect::kills;
    if (!inference_.on && signal.until != never) fault.cure = needs_time;
    if (fault.cure == needs_time && signal.until != never) {
      fault.ends = signal.until;
    } else if (fault.cure == needs_time && fault.ends == never) {
      fault.cure = needs_person;
    }
    if (signal.onset != Onset::sudden) {
      fault.drained = std::min(after(signal.at, draining_of(signal)), signal.until);
      fault.graceful = signal.onset == Onset::drained;
      if (fault.graceful && fault.drained == signal.until) fault.ends = signal.until;
    }
    if (outage && signal.until != never && fault.cure != needs_time) {
      set_repair_time(fault, signal.at, signal.until);
    }
    return fault;
  }

  /// From the span of its recorded outage, without the drain.
  void set_repair_time(ActiveFault& fault, Time from, Time until) const {
    from = std::clamp(fault.drained, from, until);
    if (inference_.repair_time) {
      fault.person_takes = inference_.repair_time->at(fault.draw.of("ticket").uniform());
      return;
    }
    const Distribution worked = working_time(from, until, scenario_.world.people.shifts);
    const bool as_recorded = inference_.repair_scale == 1;
    fault.person_takes = (as_recorded ? worked : worked.times(inference_.repair_scale)).scale();
    fault.repaired_by = as_recorded ? until : 0;
  }

  /// The real fleet took the node out for a fault that so far had only signalled.
  void escalate(Id slot, const ActiveFault& outage) {
    ActiveFault& known = faults_.all_[slot];
    const bool stopped = !known.latent && (known.effect == Effect::kills || known.silences());
    const bool drains = outage.drained > clock_.now() && !stopped;
    known.outage = true;
    known.gpus = all_gpus;
    known.bars = !drains;
    known.drained = outage.drained;
    known.graceful = outage.graceful;
    known.latent = false;
    known.repaired_by = outage.ends == never ? outage.repaired_by : outage.ends;
    known.effect = Effect::kills;
    known.since = clock_.now();
    known.cure = std::max(known.cure, std::min(outage.cure, needs_person));
    known.person_takes = outage.ends == never
                             ? outage.person_takes
                             : working_time(std::clamp(outage.drained, clock_.now(), outage.ends),
                                            outage.ends, scenario_.world.people.shifts);
    if (outage.never_stops()) {
      known.ends = outage.ends;
      faults_.schedule(known.ends, TimerKind::fault_end, slot);
    }
    faults_.observer_.outage_changed(known.node);
    if (drains) return faults_.take_effect_at(known.drained, slot);
    faults_.refresh(known.node);
  }

  /// A recorded recovery tells when the real fleet repaired a fault. It cures none here.
  bool admit_clear(const Signal& signal) {
    for (const Id slot : faults_.on(signal.node)) {
      ActiveFault& fault = faults_.all_[slot];
      const bool its_own = fault.standing.holds(signal) ||
                           (fault.last_signal && same_alert(*fault.last_signal, signal));
      if (!fault.recorded || !its_own) continue;
      if (!inference_.on || fault.type->cured_by == cured_by_time) {
        fault.extended = false;
        clock_.schedule(clock_.now(), {TimerKind::fault_end, false, slot, fault.generation});
        return !fault.standing.holds(signal);
      }
      if (fault.outage) {
        set_repair_time(fault, fault.since, clock_.now());
        faults_.observer_.outage_changed(fault.node);
      }
      ++set_aside;
      return false;
    }
    return true;
  }

  const Scenario& scenario_;
  Faults& faults_;
  Clock& clock_;
  SignalChannel& signals_;
  const Inference& inference_;
  AssumptionIndex assumptions_;
  std::vector<std::vector<Episode>> episodes_;
  Signal admitted_;
};

}  // namespace fleet::detail
