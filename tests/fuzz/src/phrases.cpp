// The small languages: times, host lists, goldens, and the options of studies.
#include <string>

#include "fleet/io/golden.hpp"
#include "fleet/study/gate.hpp"
#include "fleet/study/sweep.hpp"
#include "ingest/time_reader.hpp"
#include "targets.hpp"
#include "util/calendar.hpp"
#include "util/scalars.hpp"
#include "util/text.hpp"

namespace fleet::fuzz {

/// A time on each line, since a year or a repeated hour follows from the line before.
void times(std::string_view input) {
  using namespace io;
  const io::ImportOptions options{.year = 2025, .timezone = "America/New_York"};
  auto reader = unless_refused([&] { return TimeReader(options, input); });
  for (const std::string_view line : split(input, '\n')) {
    parse_integer(line);
    parse_number(line);
    parse_scaled(line, day);
    if (reader) unless_refused([&] { return reader->read(line); });
    if (reader) unless_refused([&] { return reader->read_end(line, default_start); });
    if (const auto span = unless_refused([&] { return parse_duration(line, {}); })) {
      const std::string written = duration_text(*span);
      require(read_back(written, [&] { return parse_duration(written, {}); }) == span,
              "a written duration reads back the same", written);
    }
    if (const auto instant = parse_instant(line, options.timezone)) {
      require(parse_instant(instant_text(*instant), "UTC") == instant,
              "a written time reads back the same", line);
    }
  }
}

void hosts(std::string_view input) {
  const auto names = io::expand_hosts(input, {});
  require(names.size() <= io::most_nodes, "a host list keeps to its limit");
  for (const std::string& name : names) require(!name.empty(), "every host has a name");
}

/// A golden, a form feed, and the lines of a run to hold against it.
void golden(std::string_view input) {
  const std::size_t middle = input.find('\f');
  const std::string actual = "# fleetsim golden, format 1\n# events: verdict transition page\n" +
                             std::string(input.substr(middle + 1));
  io::golden_difference(std::string(input.substr(0, middle)), actual, input_file);
}

void gates(std::string_view input) {
  if (const auto gate = unless_refused([&] { return study::parse_gate(input); })) {
    study::trips(*gate, study::gated_value(*gate, 0, 1));
  }
  unless_refused([&] { return study::parse_goals(input); });
  unless_refused([&] { return study::parse_axis(input); });
  static const study::Sweep sweep({io::Input::scenario_text("fleet: a\npolicy: none", "s")},
                                  {.seeds = 4});
  static const std::string row = study::csv_line(sweep, {});
  // Behind the true header, and before the true fingerprint, so that the cells are reached.
  const std::string csv =
      study::csv_header(sweep) + std::string(input) + row.substr(row.rfind(','));
  for (const study::Row& each : study::parse_rows(sweep, csv, input_file)) {
    require(each.run < sweep.size(), "a row belongs to its sweep");
  }
}

}  // namespace fleet::fuzz
