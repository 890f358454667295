#include "binding.hpp"
#include "fleet/kernel/archive.hpp"

namespace fleetsim::python {
namespace {

using study::Exploration;

/// Carries a worker's part of a search, in either direction.
void each_field(Exploration& part, auto& archive) {
  const auto each_of = [&](auto& list, const auto& visit) {
    std::size_t size = list.size();
    archive(size);
    list.resize(size);
    for (auto& item : list) visit(item);
  };
  archive(part.policy, part.first_seed, part.storms, part.properties, part.notes, part.warnings);
  each_of(part.found, [&](study::Counterexample& found) {
    auto& [property, cause, storms, seed, before, events, nodes, what, file, scenario] = found;
    archive(property, cause, storms, seed, before, events, nodes, what, file, scenario);
  });
  for (auto* list : {&part.troubles, &part.rules, &part.guards, &part.transitions}) {
    each_of(*list, [&](study::Reach& reach) { archive(reach.name, reach.storms); });
  }
}

/// The caller either calls `run`, or has workers `play` parts and gives each to `take`.
struct Search {
  Search(Progress& /*progress*/, const Words& paths, const OptionValues& values)
      : given(values), options(explore_options_from(values)) {
    if (!paths.empty()) options.scenario = paths[0];
  }

  void run(Progress& progress) {
    options.work = progress.work(given);
    found = explore(options);
  }

  /// The seeds are consecutive.
  py::bytes play(Progress& progress, const std::vector<std::uint64_t>& seeds) const {
    study::ExploreOptions own = options;
    own.first_seed = seeds.at(0);
    own.seeds = seeds.size();
    own.time_limit_s.reset();
    own.work = progress.work(given);
    Exploration part = explore(own);
    fleet::detail::Writer writer;
    each_field(part, writer);
    const py::gil_scoped_acquire gil;
    return {std::move(writer).bytes()};
  }

  void take(Progress& /*progress*/, const std::string& bytes) {
    Exploration part;
    fleet::detail::Reader reader(bytes);
    each_field(part, reader);
    reader.expect_end();
    found = found ? merge(std::move(*found), part) : std::move(part);
  }

  OptionValues given;
  study::ExploreOptions options;
  std::optional<Exploration> found;
};

}  // namespace

void define_explore(py::module_& module) {
  ResultClass<Search>(module, "Search")
      .method("run", &Search::run)
      .method("play", &Search::play)
      .method("take", &Search::take)
      .property("plan",
                [](Search& self) {
                  return std::tuple(self.options.first_seed, self.options.seeds,
                                    self.options.time_limit_s);
                })
      .property("json", [](Search& self) { return Text(exploration_json(self.found.value())); })
      .property("text", [](Search& self) { return Text(exploration_text(self.found.value(), "")); })
      .property("notes", [](Search& self) { return texts(self.found.value().notes); })
      .property("warnings", [](Search& self) { return texts(self.found.value().warnings); });
}

}  // namespace fleetsim::python
