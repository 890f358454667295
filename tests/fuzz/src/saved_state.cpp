// The input is a list of edits to state that was really saved, so the corpus outlives any change
// to the layout.
#include <stdexcept>
#include <string>
#include <vector>

#include "fleet/repair/controller.hpp"
#include "fleet/triage/triage.hpp"
#include "targets.hpp"

namespace fleet::fuzz {
namespace {

/// Triage and the controller, in the middle of several repairs.
struct MidRepair {
  MidRepair() {
    Triage triage = fresh<Triage>();
    auto controller = fresh<Controller>();
    std::vector<Verdict> verdicts;
    for (const Signal& signal : setup.scenario.events) triage.observe(signal, verdicts);
    for (const Verdict& verdict : verdicts) controller.submit(verdict);
    ControllerOutput out;
    for (int pass = 0; pass < 3; ++pass) controller.reconcile(minute, out);
    require(!out.commands.empty(), "the saved state holds a repair");
    saved_triage = triage.save();
    saved_controller = controller.save();
  }

  template <class Machine>
  [[nodiscard]] Machine fresh() const {
    return Machine(setup.policy, setup.scenario.fleet, setup.scenario.names, view);
  }

  io::Setup setup = io::parse_scenario(R"(
fleet: {nodes: "n-[1-6]", link: leaf}
events:
  - {at: 1s, nodes: "n-[1-2]", kind: app_fault, job: train}
  - {at: 2s, nodes: "n-[3-5]", kind: off_bus}
  - {at: 3s, node: n-6, kind: condition, name: gpu_row_remap_pending}
  - {at: 4s, nodes: "n-[1-2]", kind: link_flap}
)",
                                       "mid-repair");
  FleetView view;
  std::string saved_triage;
  std::string saved_controller;
};

/// Each edit is two bytes of position, then a byte that replaces, precedes or ends what is there.
std::string edited(std::string bytes, std::string_view edits) {
  for (; edits.size() >= 3 && !bytes.empty(); edits.remove_prefix(3)) {
    const std::size_t place =
        static_cast<unsigned char>(edits[0]) * 256U + static_cast<unsigned char>(edits[1]);
    const std::size_t at = place / 8 % bytes.size();
    if (place % 8 == 0) {
      bytes.resize(at);
    } else {
      bytes.replace(at, place % 8 == 1 ? 0 : 1, 1, edits[2]);
    }
  }
  return bytes;
}

template <class Machine>
bool restores(Machine machine, const std::string& bytes) {
  try {
    machine.restore(bytes);
    return true;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

template <class Machine>
void restore_edited(const MidRepair& scene, const std::string& saved, std::string_view edits) {
  const std::string damaged = edited(saved, edits);
  require(restores(scene.fresh<Machine>(), damaged) == (damaged == saved),
          "saved state is refused if, and only if, it was damaged");
  // With a checksum that fits, the edits reach the reader.
  restores(scene.fresh<Machine>(),
           detail::sealed(edited(std::string(detail::unsealed(saved)), edits)));
}

}  // namespace

void state(std::string_view input) {
  static const MidRepair scene;
  restore_edited<Triage>(scene, scene.saved_triage, input);
  restore_edited<Controller>(scene, scene.saved_controller, input);
}

}  // namespace fleet::fuzz
