#include <optional>

#include "command_options.hpp"
#include "fleet/kernel/archive.hpp"
#include "subject.hpp"

namespace fleetsim::python {
namespace {

using fleet::study::Exploration;

/// Carries a worker's part of a search, in either direction.
void each_field(Exploration& part, auto& archive) {
  const auto each_of = [&](auto& list, const auto& visit) {
    std::size_t size = list.size();
    archive(size);
    list.resize(size);
    for (auto& item : list) visit(item);
  };
  archive(part.policy, part.first_seed, part.storms, part.properties, part.notes, part.warnings);
  each_of(part.found, [&](fleet::study::Counterexample& found) {
    auto& [property, cause, storms, seed, before, events, nodes, what, file, scenario] = found;
    archive(property, cause, storms, seed, before, events, nodes, what, file, scenario);
  });
  for (auto* list : {&part.troubles, &part.rules, &part.guards, &part.transitions}) {
    each_of(*list, [&](fleet::study::Reach& reach) { archive(reach.name, reach.storms); });
  }
}

class ExploreSubject : public Subject {
 public:
  explicit ExploreSubject(const Arguments& arguments)
      : arguments_(arguments), options_(explore_options_from(arguments)) {}

  std::string answer(const Question& question) override {
    const std::string& name = question.name;
    if (name == "plan") {
      const auto limit = options_.time_limit_s;
      return json_list({std::to_string(options_.first_seed), std::to_string(options_.seeds),
                        limit ? std::to_string(*limit) : "null"});
    }
    if (name == "play") return play(question);
    if (name == "json") return exploration_json(found_.value());
    if (name == "text") return exploration_text(found_.value(), "");
    if (name == "notes") return json_texts(found_.value().notes);
    if (name == "warnings") return json_texts(found_.value().warnings);
    if (name == "run") {
      found_ = search(options_, question.watch);
    } else if (name == "take") {
      take(question.given.at(0));
    } else {
      question.refuse();
    }
    return "";
  }

 private:
  Exploration search(fleet::study::ExploreOptions options, Watch& watch) const {
    options.work = watch.work(arguments_);
    options.keep_on_cancel = false;
    return explore(options);
  }

  /// Given the first seed and how many.
  [[nodiscard]] std::string play(const Question& question) const {
    fleet::study::ExploreOptions options = options_;
    options.first_seed = std::stoull(question.given.at(0));
    options.seeds = std::stoull(question.given.at(1));
    options.time_limit_s.reset();
    Exploration part = search(options, question.watch);
    fleet::detail::Writer writer;
    each_field(part, writer);
    return std::move(writer).bytes();
  }

  void take(const std::string& bytes) {
    Exploration part;
    fleet::detail::Reader reader(bytes);
    each_field(part, reader);
    reader.expect_end();
    found_ = found_ ? merge(std::move(*found_), part) : std::move(part);
  }

  const Arguments arguments_;
  const fleet::study::ExploreOptions options_;
  std::optional<Exploration> found_;
};

}  // namespace

std::unique_ptr<Subject> open_explore(const Arguments& arguments) {
  return std::make_unique<ExploreSubject>(arguments);
}

}  // namespace fleetsim::python
