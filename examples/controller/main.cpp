// A repair controller that runs the policy which fleetsim simulates, on its own clock and events.
//
//   controller POLICY NODE... < events.txt
//
// Each line of input is "SECONDS NODE KIND [CODE]". `Cluster` stands in for the real machines.
#include <algorithm>
#include <cstdint>
#include <exception>
#include <fleet/control/builtin.hpp>
#include <fleet/io/load.hpp>
#include <iostream>
#include <map>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

/// Yours would call Kubernetes or Slurm. Here every drain, action and test succeeds in a minute.
class Cluster {
 public:
  void carry_out(fleet::Time now, const fleet::CommandMessage& command) {
    using enum fleet::CommandKind;
    if (command.kind == drain || command.kind == act || command.kind == test) {
      answers_.emplace(now + fleet::minute, fleet::Answer{command.node, command.token});
    }
  }

  [[nodiscard]] fleet::Time next_answer() const {
    return answers_.empty() ? fleet::never : answers_.begin()->first;
  }
  fleet::Answer take_answer() { return answers_.extract(answers_.begin()).mapped(); }

 private:
  std::multimap<fleet::Time, fleet::Answer> answers_;
};

/// Yours would follow the kernel's log or an alert queue.
std::optional<fleet::Signal> read_signal(const fleet::Names& nodes, fleet::Time now) {
  std::string line;
  if (!std::getline(std::cin, line)) return std::nullopt;
  std::istringstream words(line);
  std::uint32_t seconds = 0;
  std::string node;
  std::string kind;
  fleet::Signal signal;
  words >> seconds >> node >> kind >> signal.code;
  signal.at = seconds * fleet::second;
  signal.node = nodes.find(node);
  const auto known = fleet::enum_named<fleet::SignalKind>(kind);
  if (!known || signal.node == fleet::no_id || signal.at < now) {
    throw std::runtime_error("expected a later time, a known node and a kind: " + line);
  }
  signal.kind = *known;
  return signal;
}

void print(const fleet::Canonical& line) {
  std::cout << line.at / fleet::second << 's';
  for (const auto word : {line.event, line.subject, line.from, line.to, line.action}) {
    if (!word.empty()) std::cout << ' ' << word;
  }
  std::cout << '\n';
}

void control(const fleet::Policy& policy, const fleet::Vocabulary& names) {
  fleet::Fleet fleet;
  fleet.groups.emplace_back();
  fleet.group_of.resize(names.nodes.size());
  const fleet::FleetView view;  // Override it to say which job is on which node.

  fleet::BuiltinControlPlane plane({policy, fleet, names, view});
  Cluster cluster;
  std::optional<fleet::Signal> signal = read_signal(names.nodes, 0);
  while (true) {
    // A live controller would sleep until this time, or until an event arrives.
    const fleet::Time now =
        std::min({signal ? signal->at : fleet::never, cluster.next_answer(), plane.next_wake()});
    if (now == fleet::never) return;

    std::vector<fleet::Answer> answers;
    while (cluster.next_answer() <= now) answers.push_back(cluster.take_answer());
    std::vector<fleet::Signal> signals;
    for (; signal && signal->at <= now; signal = read_signal(names.nodes, now)) {
      signals.push_back(*signal);
    }

    fleet::ControlOutputs out;
    plane.step(now, {.answers = answers, .signals = signals}, out);
    for (const fleet::CommandMessage& command : out.commands) cluster.carry_out(now, command);
    for (const fleet::Decision& decision : out.decisions) print(canonical(decision, names, fleet));
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 3) throw std::runtime_error("usage: controller POLICY NODE... < events.txt");
    fleet::Vocabulary names;
    for (int index = 2; index < argc; ++index) names.nodes.intern(argv[index]);
    control(fleet::io::load_policy(argv[1]), names);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "controller: " << error.what() << '\n';
    return 2;
  }
}
