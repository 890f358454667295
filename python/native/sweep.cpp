#include <algorithm>
#include <optional>

#include "analysis/row_file.hpp"
#include "command_options.hpp"
#include "fleet/io/summary.hpp"
#include "fleet/study/report.hpp"
#include "load_options.hpp"
#include "subject.hpp"
#include "util/files.hpp"

namespace fleetsim::python {
namespace {

using fleet::study::Row;

/// A worker is only asked to "play", and by several threads at once. The caller's own copy goes
/// from "begin", through "run" or "take", to "finish".
class SweepSubject : public Subject {
 public:
  explicit SweepSubject(const Arguments& arguments)
      : arguments_(arguments), sweep_(sweep_from(arguments)) {}

  std::string answer(const Question& question) override {
    const std::string& name = question.name;
    if (name == "play") return csv(sweep_.run(runs(question), question.watch.work(arguments_)));
    if (name == "begin") return begin();
    if (name == "run") {
      sweep_.run(runs(question), question.watch.work(arguments_), [&](auto rows) { add(rows); });
    } else if (name == "take") {
      add(parse_rows(sweep_, question.given.at(0), "a worker"));
    } else if (name == "finish") {
      finish();
    } else {
      return finding(question);
    }
    return "";
  }

 private:
  std::string finding(const Question& question) {
    const std::string& name = question.name;
    if (name == "csv") return csv(rows_);
    if (name == "notes") return json_texts(sweep_.notes());
    if (name == "warnings") return json_texts(sweep_warnings(sweep_, rows_));
    if (name == "points") return points();
    if (name == "decisions") return log_of(setup_of(runs(question).at(0)), true, question.watch);
    if (name == "assumptions") return json_texts(learn_assumptions(question.watch));
    const auto goals = question.given.empty() ? std::vector<fleet::study::Goal>{}
                                              : fleet::study::parse_goals(question.given[0]);
    if (name == "front") return numbers(pareto_front(sweep_.points(rows_), goals));
    if (name != "page") question.refuse();
    learn_assumptions(question.watch);
    return sweep_page(sweep_, sweep_.points(rows_), goals);
  }

  static std::vector<std::size_t> runs(const Question& question) {
    std::vector<std::size_t> all;
    for (const std::string& number : question.given) all.push_back(std::stoull(number));
    return all;
  }

  static std::string numbers(const std::vector<std::size_t>& all) {
    Words items;
    for (const std::size_t each : all) items.push_back(std::to_string(each));
    return json_list(items);
  }

  /// Returns the runs that are left to do.
  std::string begin() {
    if (!arguments_.has("out")) return numbers(sweep_.shard());
    const std::string out = arguments_.text("out");
    file_.emplace(sweep_, out);
    if (!arguments_.has("restart") && fleet::io::is_file(out)) file_->adopt(out);
    return numbers(file_->begin(sweep_.shard()));
  }

  void add(std::span<const Row> rows) {
    if (file_) return file_->add(rows);
    rows_.insert(rows_.end(), rows.begin(), rows.end());
  }

  void finish() {
    if (file_) rows_ = file_->finish();
    file_.reset();
    std::ranges::sort(rows_, {}, &Row::run);
  }

  /// One for each input.
  [[nodiscard]] std::vector<std::size_t> first_runs() const {
    std::vector<std::size_t> all{0};
    for (std::size_t run = 1; all.size() < sweep_.setups().size(); ++run) {
      if (&sweep_.input(run) != &sweep_.input(all.back())) all.push_back(run);
    }
    return all;
  }

  /// They come from the first runs, which may have been made elsewhere.
  Words learn_assumptions(Watch& watch) const {
    static_cast<void>(sweep_.run(first_runs(), watch.work(arguments_)));
    return sweep_.assumptions();
  }

  [[nodiscard]] fleet::io::Setup load(std::size_t run, const Words& values) const {
    fleet::io::LoadOptions options = load_options_from(arguments_);
    options.sets.clear();
    for (std::size_t axis = 0; axis < values.size(); ++axis) {
      options.sets.push_back(sweep_.axes()[axis].key + '=' + values[axis]);
    }
    return sweep_.input(run).load(options);
  }

  [[nodiscard]] fleet::io::Setup setup_of(std::size_t run) const {
    const std::uint64_t seed = rows_.at(run).seed;
    fleet::io::Setup setup = load(run, sweep_.values(run));
    setup.scenario.seed = seed;
    return setup;
  }

  [[nodiscard]] std::string csv(const std::vector<Row>& rows) const {
    std::string text = csv_header(sweep_);
    for (const Row& row : rows) text += csv_line(sweep_, row);
    return text;
  }

  /// The headings, then a row for each point.
  [[nodiscard]] std::string points() const {
    Words keys;
    for (const fleet::study::Axis& axis : sweep_.axes()) keys.push_back(axis.key);
    const Words figures(fleet::figure_names.begin(), fleet::figure_names.end());
    Words rows{json_list({json_texts(keys), json_texts(figures)})};
    for (const fleet::study::Point& point : sweep_.points(rows_)) {
      Words cells;
      for (std::size_t index = 0; index < figures.size(); ++index) {
        cells.push_back(fleet::io::figure_text(point.summary[static_cast<fleet::Figure>(index)]));
      }
      rows.push_back(json_list({json_texts(point.values), json_list(cells)}));
    }
    return json_list(rows);
  }

  const Arguments arguments_;
  const fleet::study::Sweep sweep_;
  std::optional<fleet::study::RowFile> file_;
  std::vector<Row> rows_;
};

}  // namespace

std::unique_ptr<Subject> open_sweep(const Arguments& arguments) {
  return std::make_unique<SweepSubject>(arguments);
}

}  // namespace fleetsim::python
