#include "binding.hpp"
#include "fleet/io/summary.hpp"
#include "fleet/study/evaluator.hpp"
#include "fleet/study/report.hpp"
#include "fleet/study/row_file.hpp"

namespace fleetsim::python {
namespace {

using Runs = std::vector<std::size_t>;

auto figures_of(const fleet::Summary& summary) {
  std::array<std::optional<double>, fleet::figure_names.size()> figures;
  for (std::size_t index = 0; index < figures.size(); ++index) {
    figures[index] = summary[static_cast<fleet::Figure>(index)];
  }
  return figures;
}

study::Sweep plan_sweep(const Words& paths, const OptionValues& given) {
  given.declare_output("out", paths);
  const study::SweepOptions options = sweep_options_from(given);
  return {io::inputs_at(paths, options.load), options};
}

/// A worker only calls `play`, on several threads at once. The caller goes from `begin`, through
/// `run` or `take`, to `finish`.
struct Sweep {
  Sweep(Progress& /*progress*/, const Words& paths, const OptionValues& given)
      : options(given), sweep(plan_sweep(paths, given)), file(sweep, given.text("out")) {}

  /// Returns the runs that are left to do.
  Runs begin(Progress& /*progress*/) {
    if (!options.has("restart")) file.resume();
    return file.begin(sweep.shard());
  }

  void run(Progress& progress, const Runs& runs) {
    sweep.run(runs, progress.work(options), [&](auto finished) { file.add(finished); });
  }

  Text play(Progress& progress, const Runs& runs) const {
    return csv(sweep.run(runs, progress.work(options)));
  }

  [[nodiscard]] Text csv(const std::vector<study::Row>& some) const {
    std::string text = csv_header(sweep);
    for (const study::Row& row : some) text += csv_line(sweep, row);
    return text;
  }

  const std::vector<study::Point>& means() {
    std::call_once(averaged, [&] { all_points = sweep.points(rows); });
    return all_points;
  }

  /// The headings, then each point's settings and figures.
  auto points(Progress& /*progress*/) {
    using Figures = decltype(figures_of({}));
    std::vector<std::pair<std::vector<Text>, std::variant<Figures, std::vector<std::string_view>>>>
        all(1);
    for (const study::Axis& axis : sweep.axes()) all[0].first.emplace_back(axis.key);
    all[0].second = std::vector(fleet::figure_names.begin(), fleet::figure_names.end());
    for (const study::Point& point : means()) {
      all.emplace_back(texts(point.values), figures_of(point.summary));
    }
    return all;
  }

  /// They come from the first runs, which may have been made elsewhere.
  std::vector<Text> assumptions(Progress& progress) const {
    play(progress, sweep.first_runs());
    return texts(sweep.assumptions());
  }

  Text page(Progress& progress) {
    assumptions(progress);
    return sweep_page(sweep, means(), {});
  }

  OptionValues options;
  study::Sweep sweep;
  study::RowFile file;
  std::vector<study::Row> rows;
  std::once_flag averaged;
  std::vector<study::Point> all_points;
};

io::Input one_input(const Words& paths, const io::LoadOptions& options) {
  const std::vector<io::Input> inputs = io::inputs_at(paths, options);
  if (inputs.size() != 1) throw io::Error("give one scenario, or records that merge into one run");
  return inputs[0];
}

struct Evaluator : study::Evaluator {
  Evaluator(Progress& /*progress*/, const Words& paths, const OptionValues& given)
      : study::Evaluator(one_input(paths, load_options_from(given)), load_options_from(given)),
        notes(resolve({}).setup->notes) {}

  auto figures(Progress& progress, const OptionValues& given) {
    const fleet::Summary summary = evaluate(given.all("set"), given.seed(), {&progress});
    return std::pair(figures_of(summary), io::digest_text(summary.digest));
  }

  Words notes;
};

}  // namespace

void define_sweep(py::module_& module) {
  module.attr("figure_names") = fleet::figure_names;
  ResultClass<Sweep>(module, "Sweep")
      .method("begin", &Sweep::begin)
      .method("run", &Sweep::run)
      .method("play", &Sweep::play)
      .method("take",
              [](Sweep& self, Progress&, const std::string& csv) {
                self.file.add(parse_rows(self.sweep, csv, "a worker"));
              })
      .method("finish", [](Sweep& self, Progress&) { self.rows = self.file.finish(); })
      .method("csv", [](Sweep& self, Progress&) { return self.csv(self.rows); })
      .method("points", &Sweep::points)
      .method("assumptions", &Sweep::assumptions)
      .method("page", &Sweep::page)
      .method("front",
              [](Sweep& self, Progress&, const std::string& goals) {
                return pareto_front(self.means(), study::parse_goals(goals));
              })
      .method("decisions",
              [](Sweep& self, Progress& progress, std::size_t run) {
                return log_of(self.sweep.setup(run), true, progress);
              })
      .property("notes", [](Sweep& self) { return texts(self.sweep.notes()); })
      .property("warnings", [](Sweep& self) { return texts(self.sweep.warnings(self.rows)); });
  ResultClass<Evaluator>(module, "Evaluator")
      .method("figures", &Evaluator::figures)
      .property("notes", [](Evaluator& self) { return texts(self.notes); })
      .property("warnings", [](Evaluator& self) { return texts(self.warnings()); });
}

}  // namespace fleetsim::python
