#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "fleet/io/load.hpp"
#include "fleet/kernel/hash.hpp"

namespace fleet::study::detail {

/// A hash of what a sweep's rows depend on. Paths are left out, since machines differ in them.
class Fingerprint {
 public:
  void add(std::string_view text) { add_numbers(fleet::detail::hash_text(text)); }

  void add_numbers(auto... numbers) {
    ((value = fleet::detail::combine(value, static_cast<std::uint64_t>(numbers))), ...);
  }

  /// What records and options, as opposed to the scenario's text, have put into it.
  void add(const io::Setup& setup) {
    const Scenario& scenario = setup.scenario;
    const Names& words = scenario.names.words;
    add_numbers(scenario.seed, scenario.fleet.size(), scenario.fleet.parts.size(), setup.start,
                scenario.duration.value_or(never));
    for (const std::string& node : scenario.names.nodes.all()) add(node);
    for (const Job& job : scenario.jobs) add_numbers(job.at, job.nodes, job.work);
    for (const Signal& each : scenario.events) {
      add_numbers(each.at, each.until, each.node, each.job, each.kind, each.code, each.clears,
                  std::bit_cast<std::uint64_t>(each.value));
      add(words[each.name]);
      add(words[each.gpu]);
    }
  }

  std::uint64_t value = 0;
};

}  // namespace fleet::study::detail
