#include "binding.hpp"
#include "fleet/kernel/archive.hpp"

namespace fleetsim::python {
namespace {

using study::TuneAnswer;
using study::TuneTask;

// These two carry a worker's task and its answer, in either direction.

void each_field(TuneTask& task, auto& archive) {
  archive(task.kind, task.candidates, task.input, task.nth, task.which, task.duration);
}

void each_field(TuneAnswer& answer, auto& archive) {
  std::size_t size = answer.figures.size();
  archive(size, answer.violations);
  answer.figures.resize(size);
  for (fleet::Summary& summary : answer.figures) {
    archive(summary.digest);
    for (std::size_t index = 0; index < fleet::figure_names.size(); ++index) {
      std::optional<double>& figure = summary[static_cast<fleet::Figure>(index)];
      bool known = figure.has_value();
      double value = figure.value_or(0);
      archive(known, value);
      if (known) figure = value;
    }
  }
}

template <class Message>
std::string message_bytes(Message message) {
  fleet::detail::Writer writer;
  each_field(message, writer);
  return std::move(writer).bytes();
}

template <class Message>
Message message_in(const std::string& bytes) {
  Message message;
  fleet::detail::Reader reader(bytes);
  each_field(message, reader);
  reader.expect_end();
  return message;
}

/// The caller calls `run`, and any workers call `play`.
struct Tuner {
  Tuner(Progress& /*progress*/, const Words& paths, const OptionValues& values)
      : given(values),
        options(tune_options_from(values)),
        inputs(io::inputs_at(paths, options.load)),
        worker(inputs, options) {
    if (given.has("out")) study::declare_tuned_policy(given.text("out"), given.files);
  }

  /// `remote` is None, or turns a list of tasks into a list of answers.
  void run(Progress& progress, const py::object& remote) {
    study::TuneOptions own = options;
    own.work = progress.work(given);
    if (!remote.is_none()) {
      own.executor = [&](std::span<const TuneTask> tasks) {
        const py::gil_scoped_acquire gil;
        py::list sent;
        for (const TuneTask& task : tasks) sent.append(py::bytes(message_bytes(task)));
        std::vector<TuneAnswer> answers;
        for (const std::string& bytes : remote(sent).cast<Words>()) {
          answers.push_back(message_in<TuneAnswer>(bytes));
        }
        return answers;
      };
    }
    found = tune(inputs, own);
  }

  py::bytes play(Progress& progress, const std::string& task) const {
    const std::string answer = message_bytes(worker.play(message_in<TuneTask>(task), progress));
    const py::gil_scoped_acquire gil;
    return {answer};
  }

  [[nodiscard]] std::string out() const { return given.text("out"); }

  OptionValues given;
  study::TuneOptions options;
  std::vector<io::Input> inputs;
  study::TuneWorker worker;
  study::Tuning found;
};

}  // namespace

void define_tune(py::module_& module) {
  ResultClass<Tuner>(module, "Tuner")
      .method("run", &Tuner::run)
      .method("play", &Tuner::play)
      .property("json", [](Tuner& self) { return Text(tuning_json(self.found, self.out())); })
      .property("text", [](Tuner& self) { return Text(tuning_text(self.found, self.out())); })
      .property("markdown",
                [](Tuner& self) { return Text(tuning_markdown(self.found, self.out())); })
      .property("policy", [](Tuner& self) { return Text(tuned_policy(self.found, "-")); })
      .property("notes", [](Tuner& self) { return texts(self.found.comparison.notes); })
      .property("warnings", [](Tuner& self) { return texts(self.found.comparison.warnings); })
      .method("policy_at",
              [](Tuner& self, Progress&, const std::string& path) {
                study::require_replaceable(path, {"save"});
                return Text(tuned_policy(self.found, path));
              })
      .method("page", [](Tuner& self, Progress&) { return Text(tuning_page(self.found)); })
      .method("decisions", [](Tuner& self, Progress&) { return logs_of(self.found.comparison); });
}

}  // namespace fleetsim::python
