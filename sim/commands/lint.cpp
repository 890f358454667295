#include "fleet/io/lint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "command.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace fleetsim {
namespace {

std::vector<std::string> lint_inputs(const Arguments& arguments) {
  using namespace fleet::io;
  std::vector<std::string> inputs;
  for (const std::string& operand : arguments.operands) {
    const std::vector<Preset> all = presets();
    const auto is_operand = [&](const Preset& preset) { return preset.name == operand; };
    if (!is_folder(operand) || std::any_of(all.begin(), all.end(), is_operand)) {
      inputs.push_back(operand);
      continue;
    }
    const std::size_t before = inputs.size();
    for (const std::string& file : files_below(operand)) {
      if (is_scenario(file)) inputs.push_back(file);
    }
    if (inputs.size() == before) throw Error({operand}, "the folder holds no YAML file");
  }
  if (inputs.empty()) inputs.push_back(arguments.text("policy"));
  if (inputs[0].empty()) throw Error("name a preset, a policy, a scenario or a folder to lint");
  return inputs;
}

fleet::EnumSet<io::LintCheck> ignored_checks(const Arguments& arguments) {
  using namespace fleet::io;
  fleet::EnumSet<LintCheck> ignored;
  for (const std::string& name : arguments.all("ignore")) {
    const auto check = fleet::enum_named<LintCheck>(name);
    if (!check) {
      throw Error({"--ignore"}, unknown_word("check", name, words_of(lint_check_names)));
    }
    ignored.insert(*check);
  }
  return ignored;
}

Exit run_lint(const Arguments& arguments) {
  using namespace fleet::io;
  const LoadOptions options = load_options_from(arguments);
  const auto ignored = ignored_checks(arguments);
  const std::vector<std::string> inputs = lint_inputs(arguments);
  std::set<std::string> said;  // Many scenarios may share one policy.
  for (const std::string& input : inputs) {
    for (const LintFinding& finding : lint(input, options)) {
      const std::string line = fmt::format("{}: {} [{}]", to_string(finding.where), finding.message,
                                           fleet::name_of(finding.check));
      if (ignored.contains(finding.check) || !said.insert(line).second) continue;
      write_standard_output(printable(line) + '\n');
    }
  }
  note(fmt::format("{} in {}", counted(said.size(), "finding"), counted(inputs.size(), "input")));
  return said.empty() ? Exit::done : Exit::failed;
}

}  // namespace

Command lint_command() {
  return {"lint",
          "[INPUT...]",
          "Find likely mistakes in presets, policy files, scenarios and folders of them",
          {"fleetsim lint mine.yaml --nodes 12", "fleetsim lint scenarios/ --ignore uncovered-xid"},
          {{"policy", "P", "A preset or a file, in place of each scenario's policy"},
           {"set", "KEY=VALUE", "Change a setting, such as policy.cooldown=30m", true},
           {"nodes", "N", "The size of the fleet, for a policy alone"},
           {"ignore", "CHECK", "Leave out the findings of this check", true}},
          run_lint};
}

}  // namespace fleetsim
