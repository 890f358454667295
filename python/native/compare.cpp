#include "command_options.hpp"
#include "fleet/study/report.hpp"
#include "subject.hpp"

namespace fleetsim::python {
namespace {

class CompareSubject : public Subject {
 public:
  CompareSubject(const Arguments& arguments, Watch& watch) {
    fleet::study::CompareOptions options = compare_options_from(arguments);
    options.work = watch.work(arguments);
    found_ = compare(fleet::io::inputs_at(arguments.operands, options.load), options);
  }

  std::string answer(const Question& question) override {
    const std::string& name = question.name;
    if (name == "json") return comparison_json(found_);
    if (name == "text") return comparison_text(found_);
    if (name == "markdown") return comparison_markdown(found_);
    if (name == "page") return comparison_page(found_);
    if (name == "notes") return json_texts(found_.notes);
    if (name == "warnings") return json_texts(found_.warnings);
    if (name != "decisions") question.refuse();
    Words logs;
    for (const fleet::study::InputComparison& input : found_.inputs) {
      logs.push_back(json_texts({input.name, "baseline", json_log_of(input.baseline)}));
      logs.push_back(json_texts({input.name, "candidate", json_log_of(input.candidate)}));
    }
    return json_list(logs);
  }

 private:
  static std::string json_log_of(const fleet::study::SampleRun& run) {
    std::string text;
    const auto log = json_log(*run.setup, append_to(text));
    for (const fleet::Decision& decision : run.decisions) log->decision(decision);
    log->finish(run.result);
    return text;
  }

  fleet::study::Comparison found_;
};

}  // namespace

std::unique_ptr<Subject> open_compare(const Arguments& arguments, Watch& watch) {
  return std::make_unique<CompareSubject>(arguments, watch);
}

}  // namespace fleetsim::python
