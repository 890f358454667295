#include <fmt/core.h>

#include <algorithm>

#include "ingest/period.hpp"
#include "ingest/reading.hpp"
#include "ingest/renaming.hpp"
#include "ingest/row_filter.hpp"
#include "stages.hpp"
#include "util/calendar.hpp"
#include "util/files.hpp"

namespace fleet::io::config {
namespace {

/// The trace's signals on the scenario's clock and in its vocabulary, checked and counted.
SignalStream adopt_signals(const RecordStream& trace, Time origin, Vocabulary& names,
                           EventTotals& totals, Messages& messages) {
  const Vocabulary& recorded = trace.records.names;
  const Renaming ids(recorded, names,
                     [&](const std::string& name) { return names.nodes.find(name); });
  const auto place = [ids, origin](Signal& signal) {
    if (signal.at < origin && (signal.until == never || signal.until <= origin)) return false;
    rebase(signal, origin);
    ids.apply(signal);
    return true;
  };
  if (ids.has_every_node() && trace.signals.first_time() >= origin &&
      trace.totals.last_at - origin <= longest_duration) {
    // No signal can be early or wrong, which spares a long trace a pass.
    totals.add(trace.totals, origin, ids);
    return trace.signals.filter(place);
  }
  const std::size_t before = totals.count;
  std::size_t early = 0;
  trace.signals.each([&](const Signal& original) {
    Signal signal = original;
    if (!place(signal)) {
      ++early;
    } else if (signal.node != no_id && signal.at <= longest_duration) {
      totals.add(signal);
    } else {
      throw Error({std::string(recorded.words[original.file]), original.line},
                  signal.node != no_id ? "the time is past the limit of 1,000 years from the start"
                                       : unknown_word("node", recorded.nodes[original.node],
                                                      words_of(names.nodes.all())));
    }
  });
  if (early > 0) {
    messages.warnings.push_back(
        fmt::format("left out {} from before the start", counted(early, "recorded signal")));
    // A start within the trace chooses a period. One after all of it is a slip.
    if (totals.count == before) messages.left_out.push_back(messages.warnings.back());
  }
  return trace.signals.filter(place);
}

void adopt_jobs(const Records& records, const Job& usual, Time origin, Scenario& scenario,
                Messages& messages) {
  const Fleet& fleet = scenario.fleet;
  Names& names = scenario.names.jobs;
  const std::uint32_t gpus = fleet.group(0).gpus;
  std::vector<bool> taken(names.size() + records.jobs.size());
  for (const Job& job : scenario.jobs) taken[job.id] = true;
  std::size_t idle = 0;
  std::size_t too_large = 0;
  std::size_t strays = 0;
  bool rounded = false;
  scenario.jobs.reserve(scenario.jobs.size() + records.jobs.size());
  for (const JobRecord& record : records.jobs) {
    Job job = usual;
    job.at = std::max<Time>(record.started - origin, 0);
    job.work = work_left(record.work, record.started, origin);
    job.nodes = whole_nodes(record, gpus);
    if (job.work <= 0 || job.nodes > fleet.size()) {
      ++(job.work <= 0 ? idle : too_large);
      continue;
    }
    job.recorded = {{}, record.gpus, record.survived};
    for (const NodeId host : record.hosts) {
      job.recorded->nodes.push_back(scenario.names.nodes.find(records.names.nodes[host]));
    }
    if (std::erase(job.recorded->nodes, no_id) > 0) ++strays;
    rounded = rounded || record.nodes == 0;
    const std::string_view name = records.names.jobs[record.job];
    job.id = names.intern(name);
    for (int run = 2; taken[job.id]; ++run) {
      job.id = names.intern(fmt::format("{}#{}", name, run));
    }
    taken[job.id] = true;
    scenario.jobs.push_back(std::move(job));
  }
  if (strays > 0) {
    messages.warnings.push_back(fmt::format("{} ran on nodes that the fleet lacks; others stand in",
                                            counted(strays, "recorded job")));
  }
  if (rounded) {
    messages.assumptions.push_back(
        fmt::format("Recorded jobs that give only their GPUs take as few nodes of {} as they can.",
                    counted(gpus, "GPU")));
  }
  if (idle > 0) {
    messages.warnings.push_back(fmt::format("left out {} that never ran or ended before the start",
                                            counted(idle, "recorded job")));
  }
  if (too_large > 0) {
    leave_out(messages,
              fmt::format("left out {} larger than the fleet", counted(too_large, "recorded job")));
  }
}

}  // namespace

void declare_import_options(Keys& keys, ImportOptions& options) {
  keys.add("node", options.node, as::text, "The host of records that name none.");
  if (const Value* year =
          keys.raw("year", as::count.shape, "Of the earliest line that has none.")) {
    options.year = static_cast<int>(yaml::read_integer(*year, 1970, 2968));
  }
  keys.add("timezone", options.timezone, as::text, "Of times that carry no offset.");
  if (keys.has("timezone")) check_zone(options.timezone, keys.at("timezone").where());
  options.timezone_given = options.timezone_given || keys.has("timezone");
  if (const Value* boot = keys.raw("boot_time", time_shape, "For times in seconds since boot.")) {
    options.boot_time = parse_instant(boot->text, options.timezone);
    if (!options.boot_time) boot->expected("a time such as 2025-03-04T10:00:00Z");
  }
  const auto order_shape = [] { return yaml::choice_shape({"dmy", "mdy"}); };
  if (const Value* order = keys.raw("date_order", order_shape, "How to read 3/4/2025.")) {
    const bool day_first = yaml::read_choice(*order, {"dmy", "mdy"}) == 0;
    options.date_order = day_first ? DateOrder::day_first : DateOrder::month_first;
  }
  if (const Value* columns = keys.raw_map("map", as::text.shape, "The column for each field.")) {
    for (const Value& member : columns->items) {
      const bool none = member.is_scalar() && member.text.empty();
      options.columns[member.key] = none ? "" : as::text.read(member);
    }
  }
  keys.add("where", options.where, as::text, "Keeps the rows with COLUMN=GLOB, or COLUMN!=GLOB.");
  if (keys.has("where")) row_filters(options.where, keys.at("where").where());
  keys.add("columns", options.header, as::text, "Of a table that has no header row.");
  keys.add("metrics", options.metrics, as::text, "Globs for the series to read.");
  keys.add("series", options.series, as::text, "The name of series that have none.");
  keys.add("outage_length", options.outage_length, as::duration, "Of incidents with no end.");
  keys.add("short_hosts", options.short_hosts, as::flag, "Drops the domain from host names.");
  keys.add("skip_bad", options.skip_bad, as::flag, "Passes over bad records, and counts them.");
  std::vector<std::string> exclude;
  keys.add("exclude", exclude, as::text, "Globs for the names of files to leave out.");
  options.exclude.insert(options.exclude.end(), exclude.begin(), exclude.end());
}

std::vector<std::string> record_paths(const Value& given, const FileSystem& files) {
  std::vector<std::string> paths;
  for (const Value& item : yaml::items_of(given)) {
    const std::string& path = paths.emplace_back(beside(item.where().file, as::text.read(item)));
    if (!files.is_file(path) && !files.is_folder(path))
      item.refuse(fmt::format("no such trace: '{}'", path));
  }
  return paths;
}

void declare_trace(Keys& keys, ImportOptions options, LoadCache& cache,
                   std::vector<Trace>& traces) {
  Trace trace;
  keys.shorthand("path");
  keys.require({"path"});
  const Value* const given = keys.raw("path", as::text.shape, "Files or folders of records.", true);
  declare_import_options(keys, options);
  keys.section("jobs", "What the recorded jobs are like.", [&](Keys& inner) {
    declare_job_settings(inner, trace.job.emplace());
    inner.done();
  });
  if (!keys.done()) return;
  trace.where = keys.value().where();
  options.as_written = true;
  trace.stream = cache.records(record_paths(*given, cache.files), options);
  traces.push_back(std::move(trace));
}

Events join_traces(Description& written, Messages& messages) {
  Scenario& scenario = written.scenario;
  Events events = Events::of(SignalStream(std::exchange(scenario.events, {})));
  auto& [signals, totals] = events;
  std::vector<MergeInput> inputs;
  if (totals.count > 0) inputs.push_back({signals});
  for (const Trace& trace : written.traces) {
    const Records& records = trace.stream->records;
    for (const auto& [into, more] : {std::pair(&messages.notes, &records.notes),
                                     {&messages.warnings, &records.warnings},
                                     {&messages.left_out, &records.left_out},
                                     {&messages.assumptions, &records.assumptions}}) {
      into->insert(into->end(), more->begin(), more->end());
    }
    const Time origin = records.absolute ? written.clock.start : 0;
    adopt_jobs(records, trace.job.value_or(recorded_job(written.workload)), origin, scenario,
               messages);
    inputs.push_back({adopt_signals(*trace.stream, origin, scenario.names, totals, messages)});
  }
  signals = inputs.size() == 1 ? inputs[0].signals : merge_streams(std::move(inputs));
  return events;
}

}  // namespace fleet::io::config
