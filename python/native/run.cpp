#include "command_options.hpp"
#include "fleet/io/check.hpp"
#include "fleet/io/report.hpp"
#include "fleet/io/simulate.hpp"
#include "fleet/io/summary.hpp"
#include "load_options.hpp"
#include "subject.hpp"

namespace fleetsim::python {
namespace {

/// Logs and pages can be far larger than the input, so each is made by a run of its own, if asked.
class RunSubject : public Subject {
 public:
  RunSubject(const Words& paths, const fleet::io::LoadOptions& options, bool records, Watch& watch)
      : setup_(records ? load_traces(paths, options) : load_scenario(paths.front(), options)) {
    fleet::io::ExpectationJudge judge(setup_, reload_from_file(paths.front(), options));
    result_ = simulate(judge, watch);
    failures_ = judge.failures(result_);
  }

  std::string answer(const Question& question) override {
    const std::string& name = question.name;
    if (name == "summary") return summary_json(setup_, result_);
    if (name == "lines") return json_texts(summary_lines(setup_, result_));
    if (name == "assumptions") return json_texts(assumptions_used(setup_, result_));
    if (name == "notes") return json_texts(setup_.notes);
    if (name == "warnings") return json_texts(setup_.warnings);
    if (name == "failures") return json_texts(failures_);
    if (name == "start") return setup_.dated ? std::to_string(setup_.start) : "null";
    if (name == "states") return states();
    if (name == "decisions") return log_of(setup_, true, question.watch);
    if (name == "log") return log_of(setup_, false, question.watch);
    if (name != "page") question.refuse();
    const auto report = run_report(setup_);
    return report->page(simulate(*report, question.watch), failures_);
  }

 private:
  fleet::Result simulate(fleet::Sink& sink, Watch& watch) const {
    return fleet::io::simulate(setup_, {{&sink, &watch}});
  }

  [[nodiscard]] std::string states() const {
    Words states;
    for (const fleet::NodeResult& node : result_.nodes) states.emplace_back(name_of(node.state));
    return json_list({json_texts(setup_.scenario.names.nodes.all()), json_texts(states)});
  }

  fleet::io::Setup setup_;
  fleet::Result result_;
  Words failures_;
};

class CheckSubject : public Subject {
 public:
  explicit CheckSubject(const Arguments& arguments)
      : paths_(arguments.operands),
        options_{load_options_from(arguments), arguments.has("update")} {}

  std::string answer(const Question& question) override {
    if (question.name == "plan") {
      const fleet::io::CheckPlan plan = fleet::io::plan_check(paths_, options_.load.files);
      return json_list({json_texts(plan.scenarios), json_texts(plan.orphans)});
    }
    if (question.name != "failure") question.refuse();
    const fleet::io::CheckResult result = check_scenario(paths_.front(), options_);
    if (result.status < fleet::io::CheckStatus::failed) return "";
    return result.headline + '\n' + result.detail;
  }

 private:
  Words paths_;
  fleet::io::CheckOptions options_;
};

}  // namespace

std::unique_ptr<Subject> open_run(const Arguments& arguments, bool records, Watch& watch) {
  return std::make_unique<RunSubject>(arguments.operands, load_options_from(arguments), records,
                                      watch);
}

std::unique_ptr<Subject> open_check(const Arguments& arguments) {
  return std::make_unique<CheckSubject>(arguments);
}

}  // namespace fleetsim::python
