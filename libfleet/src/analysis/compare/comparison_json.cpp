#include <fmt/core.h>

#include <algorithm>

#include "fleet/io/summary.hpp"
#include "fleet/study/comparison.hpp"
#include "util/text.hpp"

namespace fleet::study {
namespace {

using io::json_string;
using Members = std::vector<std::pair<std::string_view, std::string>>;

std::string json_number(std::optional<double> number) { return io::figure_text(number); }
std::string json_flag(bool flag) { return flag ? "true" : "false"; }

/// On one line if it is short, and otherwise one item a line.
std::string json_block(const std::vector<std::string>& items, char open, char close) {
  const io::Words words = io::words_of(items);
  const std::string line = io::join(words, ", ");
  if (line.size() <= 80) return open + line + close;
  std::string text(1, open);
  for (const char letter : '\n' + io::join(words, ",\n")) {
    text += letter;
    if (letter == '\n') text += "  ";
  }
  return text + '\n' + close;
}

std::string json_object(const Members& members) {
  std::vector<std::string> items;
  for (const auto& [key, value] : members) items.push_back(fmt::format("\"{}\": {}", key, value));
  return json_block(items, '{', '}');
}

template <class Each>
std::string json_array(const std::vector<Each>& all, const auto& write) {
  std::vector<std::string> items;
  items.reserve(all.size());
  for (const Each& each : all) items.push_back(write(each));
  return json_block(items, '[', ']');
}

std::string summary_object(const Summary& summary, const std::string& policy) {
  Members members{{"policy", json_string(policy)}};
  for (std::size_t index = 0; index < figure_names.size(); ++index) {
    members.emplace_back(figure_names[index], json_number(summary[static_cast<Figure>(index)]));
  }
  members.emplace_back("digest", json_string(io::digest_text(summary.digest)));
  return json_object(members);
}

Members with_scores(Members members, const Scores& scores, const Comparison& comparison) {
  Members changes;
  Members intervals;
  for (std::size_t index = 0; index < figure_names.size(); ++index) {
    const Difference& difference = scores.differences[index];
    changes.emplace_back(figure_names[index], json_number(difference.change));
    const std::optional<Interval>& interval = difference.interval;
    intervals.emplace_back(
        figure_names[index],
        interval ? fmt::format("[{}, {}]", json_number(interval->low), json_number(interval->high))
                 : "null");
  }
  members.insert(members.end(),
                 {{"winner", json_string(name_of(scores[comparison.judged_by].winner))},
                  {"identical", json_flag(scores.identical)},
                  {"baseline", summary_object(scores.baseline, comparison.baseline)},
                  {"candidate", summary_object(scores.candidate, comparison.candidate)},
                  {"difference", json_object(changes)},
                  {"interval", scores.chance ? json_object(intervals) : "null"}});
  return members;
}

std::string handling_object(const Handling& handling) {
  return json_object({{"rule", handling.rule.empty() ? "null" : json_string(handling.rule)},
                      {"steps", json_array(handling.steps, json_string)},
                      {"node_hours", json_number(handling.node_hours)},
                      {"cost_gpu_hours", json_number(handling.cost_gpu_hours)}});
}

std::string group_object(const IncidentGroup& group, const Comparison& comparison) {
  const auto incident_object = [&](const Incident& incident) {
    return json_object({{"input", json_string(comparison.inputs[incident.input].name)},
                        {"subject", json_string(incident.subject)},
                        {"at", json_number(in_seconds(incident.from))},
                        {"until", json_number(in_seconds(incident.until))},
                        {"cause", json_string(incident.cause)},
                        {"difference_gpu_hours", json_number(incident.change())},
                        {"baseline", handling_object(incident.baseline)},
                        {"candidate", handling_object(incident.candidate)}});
  };
  return json_object({{"rule", group.rule.empty() ? "null" : json_string(group.rule)},
                      {"guard", json_flag(group.guard)},
                      {"difference_gpu_hours", json_number(group.change)},
                      {"incidents", json_array(group.incidents, incident_object)}});
}

std::string rule_object(const RuleChange& rule) {
  return json_object({{"name", json_string(rule.name)},
                      {"edit", json_string(name_of(rule.edit))},
                      {"matched", std::to_string(rule.matched)},
                      {"status", rule.matched > 0 ? "\"exercised\"" : "\"not exercised\""},
                      {"waived", json_flag(rule.waived)}});
}

std::string demotion_object(const Demotion& demotion, const Comparison& comparison) {
  const std::optional<Duration>& lead = demotion.median_lead;
  return json_object({{"input", json_string(comparison.inputs[demotion.input].name)},
                      {"signal", json_string(demotion.signal)},
                      {"baseline", json_string(demotion.baseline)},
                      {"candidate", json_string(demotion.candidate)},
                      {"within_s", json_number(in_seconds(demotion.within))},
                      {"cases", std::to_string(demotion.bursts)},
                      {"followed", std::to_string(demotion.followed)},
                      {"unknown", std::to_string(demotion.unknown)},
                      {"median_lead_s", lead ? json_number(in_seconds(*lead)) : "null"}});
}

std::string gate_object(const GateResult& result, const Comparison& comparison) {
  const auto failure = [&](const GateResult::InputFailure& each) {
    return json_object({{"name", json_string(comparison.inputs[each.input].name)},
                        {"value", json_number(each.value)}});
  };
  return json_object({{"fail_if", json_string(result.gate.text)},
                      {"value", json_number(result.value)},
                      {"failed", json_flag(result.failed)},
                      {"failed_inputs", json_array(result.inputs, failure)}});
}

}  // namespace

std::string comparison_json(const Comparison& comparison) {
  const auto input_object = [&](const InputComparison& input) {
    return json_object(with_scores({{"name", json_string(input.name)},
                                    {"seed", std::to_string(input.baseline.setup->scenario.seed)},
                                    {"synthetic", json_flag(input.baseline.setup->synthetic)}},
                                   input.scores, comparison));
  };
  const auto outlook_object = [&](const OutlookComparison& each) {
    return json_object(with_scores(
        {{"name", json_string(name_of(each.outlook))}, {"assumes", json_string(each.assumes)}},
        each.scores, comparison));
  };
  const auto group = [&](const IncidentGroup& each) { return group_object(each, comparison); };
  const auto demotion = [&](const Demotion& each) { return demotion_object(each, comparison); };
  const auto gate = [&](const GateResult& each) { return gate_object(each, comparison); };
  const std::vector<std::string> failures = comparison.failures();
  Members members = with_scores({{"verdict", json_string(verdict_text(comparison))},
                                 {"caveats", json_array(caveats(comparison), json_string)},
                                 {"warnings", json_array(comparison.warnings, json_string)},
                                 {"passed", json_flag(failures.empty())},
                                 {"seeds", std::to_string(comparison.seeds)},
                                 {"judged_by", json_string(name_of(comparison.judged_by))},
                                 {"winner_changes", json_flag(comparison.winner_changes())}},
                                comparison.scores, comparison);
  members.insert(members.end(), {{"gates", json_array(comparison.gates, gate)},
                                 {"failures", json_array(failures, json_string)},
                                 {"rules", json_array(comparison.rules, rule_object)},
                                 {"demotions", json_array(comparison.demotions, demotion)},
                                 {"assumptions", json_array(comparison.assumptions, json_string)},
                                 {"outlooks", json_array(comparison.outlooks, outlook_object)},
                                 {"inputs", json_array(comparison.inputs, input_object)},
                                 {"incident_groups", json_array(comparison.groups, group)}});
  return json_object(members) + '\n';
}

}  // namespace fleet::study
