// YAML, and the two formats that are written in it.
#include <string>

#include "targets.hpp"
#include "util/yaml.hpp"

namespace fleet::fuzz {

/// The last line is also tried as a `--set`.
void yaml(std::string_view input) {
  namespace tree = io::yaml;
  const std::size_t last_line = input.rfind('\n') + 1;
  unless_refused([&] {
    tree::Value root = tree::parse("{a: [{name: b, c: 1}, d], e: {f: g}}", input_file);
    tree::apply_setting(root, input.substr(last_line));
    return tree::to_yaml(root);
  });
  const tree::Value root = tree::parse(input, input_file);
  tree::to_json(root);
  if (!root.is_map()) return;
  const std::string written = tree::to_yaml(root);
  const tree::Value again = read_back(written, [&] { return tree::parse(written, "written"); });
  require(tree::to_yaml(again) == written, "written YAML reads back the same", written);
}

void policy(std::string_view input) {
  const Policy loaded = io::load_policy(input_file, {}, only_file(input));
  const std::string written = io::policy_text(loaded);
  Policy again = read_back(written, [&] { return io::parse_policy(written, "written"); });
  again.name = loaded.name;
  require(again == loaded, "a shown policy loads to the same policy", written);

  static const io::Setup rough_day = io::parse_scenario(R"(
policy: none
duration: 1d
fleet:
  - {nodes: "n-[1-6]", link: "leaf-[1-2]", nodes_per_link: 3, rack: r, pool: p}
  - {nodes: spare, link: leaf-2, spare: true}
topology: {switch: "leaf-[1-2]", uplinks: spine}
world: {ticket: 3h, actions: {reboot: {fails: 20%}}}
jobs: {name: train, nodes: 2, copies: 2, checkpoint: {every: 30m, takes: 1m}}
faults: {at: 1h, link: spine, kind: link_flap, lasts: 1m}
random_faults:
  - {per_1000_node_days: 500, kind: xid, code: 79, cured_by: reboot, returns: 30%}
  - {per_1000_node_days: 500, kind: app_fault, lasts: 1s}
  - {per_1000_node_days: 300, kind: condition, name: thermal, lasts: 2h}
events: {at: 2h, node: n-1, kind: metric, name: heat, value: 90, every: 10m, times: 5}
operator: {at: 5h, do: restart-controller}
)",
                                                        "rough day");
  io::Setup setup = rough_day;
  setup.policy = loaded;
  io::check_fit(setup.scenario, loaded);
  run_briefly(setup);
}

void scenario(std::string_view input) {
  run_briefly(io::load_scenario(input_file, {.files = only_file(input)}));
}

}  // namespace fleet::fuzz
