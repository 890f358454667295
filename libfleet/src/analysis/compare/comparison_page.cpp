#include <algorithm>

#include "fleet/study/report.hpp"
#include "output/report_sink.hpp"

namespace fleet::study {
namespace {

using namespace io;

constexpr std::size_t most_timelines = 8;
constexpr std::size_t most_listed_incidents = 2000;
/// The incidents and the names of several fleets need room too.
constexpr std::size_t most_timeline_bytes = page_history_bytes * 3 / 4;

PageValue page_difference(const Scores& scores, Figure figure) {
  const auto& [change, interval, winner] = scores[figure];
  return page_object(
      {{"figure", page_text(name_of(figure))},
       {"baseline", page_number(scores.baseline[figure])},
       {"candidate", page_number(scores.candidate[figure])},
       {"change", page_number(change)},
       {"interval", interval ? page_list({page_number(interval->low), page_number(interval->high)})
                             : PageValue{}},
       {"winner", page_text(name_of(winner))}});
}

PageValue page_differences(const Scores& scores) {
  std::vector<PageValue> rows;
  for (std::size_t index = 0; index < figure_names.size(); ++index) {
    rows.push_back(page_difference(scores, static_cast<Figure>(index)));
  }
  return page_list(rows);
}

PageValue page_sample(const SampleRun& run, std::size_t most_bytes) {
  ReportSink sink(*run.setup);
  for (const Decision& decision : run.decisions) {
    // A timeline draws nothing of jobs, and a comparison has no log.
    if (decision.event == Event::job || decision.event == Event::checkpoint) continue;
    sink.decision(decision);
  }
  return sink.finish(run.result.end, most_bytes);
}

/// The inputs that get a timeline: those with the largest incidents first.
std::vector<std::size_t> inputs_to_draw(const Comparison& comparison) {
  std::vector<std::size_t> chosen;
  const auto choose = [&](std::size_t input) {
    if (chosen.size() < most_timelines && std::count(chosen.begin(), chosen.end(), input) == 0) {
      chosen.push_back(input);
    }
  };
  for (const IncidentGroup& group : comparison.groups) {
    for (const Incident& incident : group.incidents) choose(incident.input);
  }
  for (std::size_t input = 0; input < comparison.inputs.size(); ++input) choose(input);
  return chosen;
}

PageValue page_inputs(const Comparison& comparison) {
  const std::vector<std::size_t> drawn = inputs_to_draw(comparison);
  std::size_t decisions = 1;
  for (const std::size_t index : drawn) {
    const InputComparison& input = comparison.inputs[index];
    decisions += input.baseline.decisions.size() + input.candidate.decisions.size();
  }
  const auto history = [&](const SampleRun& run) {
    return page_sample(run, most_timeline_bytes * run.decisions.size() / decisions);
  };
  std::vector<PageValue> inputs;
  for (const InputComparison& input : comparison.inputs) {
    const io::Setup& setup = *input.baseline.setup;
    std::vector<PageMember> members{
        {"name", page_text(input.name)},
        {"synthetic", page_flag(setup.synthetic)},
        {"calendar", page_calendar(setup)},
        {"end", page_time(std::max(input.baseline.result.end, input.candidate.result.end))},
        {"difference", page_difference(input.scores, comparison.judged_by)}};
    if (std::count(drawn.begin(), drawn.end(), inputs.size()) > 0) {
      members.push_back({"fleet", page_fleet(setup.scenario)});
      members.push_back({"baseline", history(input.baseline)});
      members.push_back({"candidate", history(input.candidate)});
    }
    inputs.push_back(page_object(members));
  }
  return page_list(inputs);
}

PageValue page_incident(const Incident& incident) {
  return page_object(
      {{"input", page_number(static_cast<double>(incident.input))},
       {"from", page_time(incident.from)},
       {"until", page_time(incident.until)},
       {"node", incident.node == no_id ? page_number(-1) : page_number(incident.node)},
       {"subject", page_text(incident.subject)},
       {"cause", page_text(incident.cause)},
       {"baseline", page_text(handling_text(incident.baseline))},
       {"candidate", page_text(handling_text(incident.candidate))},
       {"change", page_rounded(incident.change())}});
}

PageValue page_groups(const std::vector<IncidentGroup>& groups) {
  if (groups.empty()) return page_list({});
  const std::size_t share = std::max<std::size_t>(1, most_listed_incidents / groups.size());
  return page_list(groups, [&](const IncidentGroup& group) {
    const std::size_t kept = std::min(group.incidents.size(), share);
    return page_object(
        {{"rule", page_text(group.rule)},
         {"guard", page_flag(group.guard)},
         {"change", page_rounded(group.change)},
         {"total", page_number(static_cast<double>(group.incidents.size()))},
         {"incidents", page_list(std::span(group.incidents).first(kept), page_incident)}});
  });
}

PageValue page_rule_change(const RuleChange& rule) {
  return page_object({{"name", page_text(rule.name)},
                      {"edit", page_text(name_of(rule.edit))},
                      {"matched", page_number(static_cast<double>(rule.matched))},
                      {"waived", page_flag(rule.waived)}});
}

}  // namespace

std::string comparison_page(const Comparison& comparison) {
  const auto outlook = [&](const OutlookComparison& each) {
    return page_object({{"name", page_text(name_of(each.outlook))},
                        {"assumes", page_text(each.assumes)},
                        {"difference", page_difference(each.scores, comparison.judged_by)}});
  };
  const auto demotion = [](const Demotion& each) { return page_text(demotion_text(each)); };
  std::vector<std::string> main_names;
  main_names.reserve(main_figures.size());
  for (const Figure figure : main_figures) main_names.emplace_back(name_of(figure));
  std::vector<std::string> passed;
  for (const GateResult& result : comparison.gates) {
    if (!result.failed) passed.push_back(result.gate.text);
  }
  return assemble_page(
      "compare", comparison.candidate + " against " + comparison.baseline,
      page_object({{"baseline", page_text(comparison.baseline)},
                   {"candidate", page_text(comparison.candidate)},
                   {"seeds", page_number(comparison.seeds)},
                   {"verdict", page_text(verdict_text(comparison))},
                   {"caveats", page_texts(caveats(comparison))},
                   {"warnings", page_texts(comparison.warnings)},
                   {"main_figures", page_texts(main_names)},
                   {"winner", page_text(name_of(comparison.winner()))},
                   {"winner_changes", page_flag(comparison.winner_changes())},
                   {"identical", page_flag(comparison.scores.identical)},
                   {"judged_by", page_text(name_of(comparison.judged_by))},
                   {"failures", page_texts(comparison.failures())},
                   {"gates_passed", page_texts(passed)},
                   {"differences", page_differences(comparison.scores)},
                   {"outlooks", page_list(comparison.outlooks, outlook)},
                   {"incidents", page_number(static_cast<double>(comparison.incidents))},
                   {"groups", page_groups(comparison.groups)},
                   {"rules", page_list(comparison.rules, page_rule_change)},
                   {"demotions", page_list(comparison.demotions, demotion)},
                   {"assumptions", page_texts(comparison.assumptions)},
                   {"inputs", page_inputs(comparison)}}));
}

}  // namespace fleet::study
