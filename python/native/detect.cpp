#include "binding.hpp"
#include "fleet/io/report.hpp"

namespace fleetsim::python {
namespace {

using Grids = std::vector<io::MetricGrid*>;

struct Detection {
  /// Searches the paths, unless there are grids, which it empties to save a copy.
  Detection(Progress& /*progress*/, const Words& paths, const OptionValues& given,
            const Grids& grids, bool dated)
      : title(study::title_of(paths)) {
    const io::DetectOptions options = detect_options_from(given);
    std::vector<io::MetricGrid> taken;
    for (io::MetricGrid* grid : grids) taken.push_back(std::move(*grid));
    found = grids.empty() ? detect_in_files(paths, import_options_from(given), options, given.files)
                          : detect(taken, options);
    if (!grids.empty()) found.absolute = dated;
    require_comparison(found);
  }

  [[nodiscard]] py::dict summary() const {
    using py::arg;
    return py::dict(arg("outliers") = found.outliers.size(), arg("machines") = found.machines,
                    arg("metrics") = found.metrics,
                    arg("duration_s") = fleet::in_seconds(found.end - found.start));
  }

  /// Without the warnings, which would be rows with no machine.
  [[nodiscard]] Text decisions() const {
    io::Detection outliers = found;
    outliers.warnings.clear();
    return detection_jsonl(outliers);
  }

  /// For each outlier, rows of time, value, low, median and high. Time is as in the log.
  [[nodiscard]] auto bands() const {
    const fleet::Time origin = found.absolute ? found.start : 0;
    std::vector<std::vector<std::array<double, 5>>> all;
    for (const io::Outlier& outlier : found.outliers) {
      auto& rows = all.emplace_back();
      for (const auto& [at, value, low, median, high] : outlier.series) {
        rows.push_back({fleet::in_seconds(at - origin), value, low, median, high});
      }
    }
    return all;
  }

  std::string title;
  io::Detection found;
};

io::MetricGrid grid_of(const std::string& metric, const Words& nodes, const py::buffer& times,
                       const py::buffer& values) {
  io::MetricGrid grid{metric, "", {}, numbers_in<fleet::Time>(times), numbers_in<double>(values)};
  for (const std::string& node : nodes) grid.peers.push_back({node, ""});
  return grid;
}

}  // namespace

void define_detect(py::module_& module) {
  py::class_<io::MetricGrid>(module, "MetricGrid").def(py::init(&grid_of));
  ResultClass<Detection, const Grids&, bool>(module, "Detection")
      .property("summary", &Detection::summary)
      .property("decisions", &Detection::decisions)
      .property("bands", &Detection::bands)
      .property("text", [](Detection& self) { return Text(detection_text(self.found)); })
      .property("notes", [](Detection& self) { return texts(self.found.notes); })
      .property("warnings", [](Detection& self) { return texts(self.found.warnings); })
      .method("page", [](Detection& self, Progress&) {
        return Text(detection_page(self.found, self.title));
      });
}

}  // namespace fleetsim::python
