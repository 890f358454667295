#include <fmt/core.h>

#include "command_options.hpp"
#include "fleet/io/report.hpp"
#include "fleet/io/summary.hpp"
#include "import_options.hpp"
#include "report_option.hpp"
#include "subject.hpp"

namespace fleetsim::python {
namespace {

class DetectSubject : public Subject {
 public:
  DetectSubject(const Arguments& arguments, const Grids& grids)
      : title_(operands_title(arguments)) {
    const fleet::io::DetectOptions options = detect_options_from(arguments);
    if (grids.all.empty()) {
      found_ = detect_in_files(arguments.operands, import_options_from(arguments), options,
                               arguments.files);
    } else {
      found_ = detect(grids.all, options);
      found_.absolute = grids.absolute;
    }
    require_comparison(found_);
  }

  std::string answer(const Question& question) override {
    const std::string& name = question.name;
    if (name == "decisions") return outlier_lines();
    if (name == "text") return detection_text(found_);
    if (name == "notes") return json_texts(found_.notes);
    if (name == "warnings") return json_texts(found_.warnings);
    if (name == "page") return detection_page(found_, title_);
    if (name == "bands") return bands();
    if (name != "summary") question.refuse();
    return fmt::format(R"({{"outliers":{},"machines":{},"metrics":{},"duration_s":{}}})",
                       found_.outliers.size(), found_.machines, found_.metrics,
                       fleet::in_seconds(found_.end - found_.start));
  }

 private:
  /// Warnings would be rows with no machine.
  [[nodiscard]] std::string outlier_lines() const {
    fleet::io::Detection outliers = found_;
    outliers.warnings.clear();
    return detection_jsonl(outliers);
  }

  /// For each outlier, rows of time, value, low, median and high. Time is as in the log.
  [[nodiscard]] std::string bands() const {
    using fleet::io::figure_text;
    const fleet::Time origin = found_.absolute ? found_.start : 0;
    Words all;
    for (const fleet::io::Outlier& outlier : found_.outliers) {
      Words rows;
      for (const auto& [at, value, low, median, high] : outlier.series) {
        rows.push_back(json_list({figure_text(fleet::in_seconds(at - origin)), figure_text(value),
                                  figure_text(low), figure_text(median), figure_text(high)}));
      }
      all.push_back(json_list(rows));
    }
    return json_list(all);
  }

  std::string title_;
  fleet::io::Detection found_;
};

}  // namespace

std::unique_ptr<Subject> open_detect(const Arguments& arguments, const Grids& grids) {
  return std::make_unique<DetectSubject>(arguments, grids);
}

}  // namespace fleetsim::python
