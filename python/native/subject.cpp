#include "subject.hpp"

#include <stdexcept>

#include "fleet/io/simulate.hpp"
#include "util/text.hpp"

namespace fleetsim::python {

fleet::study::Work Watch::work(const Arguments& arguments) {
  return {static_cast<unsigned>(arguments.integer("threads", 1, 1024).value_or(0)),
          [this](std::size_t so_far, std::size_t of) {
            done = so_far;
            total = of;
            return !cancelled;
          }};
}

void Question::refuse() const { throw std::logic_error("no answer to '" + name + "'"); }

std::unique_ptr<Subject> open_subject(const std::string& command, const Words& words,
                                      const fleet::io::FileSystem& files, const Grids& grids,
                                      Watch& watch) {
  for (const Command& each : commands()) {
    if (each.name != command) continue;
    const Arguments arguments = parse_arguments(each, words, files);
    declare_outputs(each, arguments);
    if (command == "run" || command == "replay") {
      return open_run(arguments, command == "replay", watch);
    }
    if (command == "check") return open_check(arguments);
    if (command == "detect") return open_detect(arguments, grids);
    if (command == "compare") return open_compare(arguments, watch);
    if (command == "sweep") return open_sweep(arguments);
    if (command == "explore") return open_explore(arguments);
  }
  throw std::logic_error("no command '" + command + "'");
}

fleet::io::Write append_to(std::string& text) {
  return [&text](std::string_view lines) { text += lines; };
}

std::string log_of(const fleet::io::Setup& setup, bool json, Watch& watch) {
  std::string text;
  const auto log = json ? json_log(setup, append_to(text)) : text_log(setup, append_to(text));
  log->finish(fleet::io::simulate(setup, {{log.get(), &watch}}));
  return text;
}

std::string json_list(const Words& items) {
  return '[' + fleet::io::join(fleet::io::words_of(items), ",") + ']';
}

std::string json_texts(const Words& texts) {
  Words items;
  for (const std::string& text : texts) items.push_back(fleet::io::json_string(text));
  return json_list(items);
}

}  // namespace fleetsim::python
