#include <fmt/core.h>

#include <algorithm>

#include "config/scenario.hpp"
#include "ingest/reading.hpp"
#include "util/calendar.hpp"
#include "util/files.hpp"

namespace fleet::io::config {
namespace {

void adopt_signals(Draft& draft, Records& records, Time origin) {
  Vocabulary& names = draft.scenario.names;
  const Renaming ids{
      {records.names.nodes, [&](const std::string& name) { return names.nodes.find(name); }},
      IdMap::interning(records.names.jobs, names.jobs),
      IdMap::interning(records.names.words, names.words)};
  if (draft.spool != nullptr) {
    draft.spool->move(ids, origin);
    draft.spool->sort_ties_by(names.nodes);
  }
  std::vector<Signal>& signals = records.signals;
  std::size_t kept = 0;
  for (Signal signal : signals) {
    if (signal.at < origin && (signal.until == never || signal.until <= origin)) continue;
    if (ids.nodes[signal.node] == no_id || signal.at - origin > longest_duration) {
      throw Error({std::string(records.names.words[signal.file]), signal.line},
                  ids.nodes[signal.node] != no_id
                      ? "the time is past the limit of 1,000 years from the start"
                      : unknown_word("node", records.names.nodes[signal.node],
                                     words_of(names.nodes.all())));
    }
    signal.at = std::max<Time>(signal.at - origin, 0);
    if (signal.until != never) signal.until -= origin;
    ids.apply(signal);
    signals[kept++] = signal;
  }
  if (kept < signals.size()) {
    draft.setup.warnings.push_back(fmt::format("left out {} from before the start",
                                               counted(signals.size() - kept, "recorded signal")));
  }
  signals.resize(kept);
  std::vector<Signal>& events = draft.scenario.events;
  if (events.empty()) {
    events = std::move(signals);
  } else {
    events.insert(events.end(), signals.begin(), signals.end());
  }
}

void adopt_jobs(Draft& draft, const Trace& trace, Time origin) {
  Scenario& scenario = draft.scenario;
  const std::uint32_t gpus = scenario.fleet.group(0).gpus;
  std::vector<bool> taken(scenario.names.jobs.size() + trace.records.jobs.size());
  for (const Job& job : scenario.jobs) taken[job.id] = true;
  std::size_t idle = 0;
  std::size_t too_large = 0;
  bool rounded = false;
  for (const JobRecord& record : trace.records.jobs) {
    Job job = trace.job;
    job.at = record.submitted - origin;
    job.work = record.work;
    job.nodes = whole_nodes(record, gpus);
    if (job.at < 0 || job.work <= 0 || job.nodes > scenario.fleet.size()) {
      ++(job.at < 0 || job.work <= 0 ? idle : too_large);
      continue;
    }
    rounded = rounded || record.nodes == 0;
    const std::string_view name = trace.records.names.jobs[record.job];
    job.id = scenario.names.jobs.intern(name);
    for (int run = 2; taken[job.id]; ++run) {
      job.id = scenario.names.jobs.intern(fmt::format("{}#{}", name, run));
    }
    taken[job.id] = true;
    if (!draft.options.from.empty()) draft.queued[job.id] = record.started - record.submitted;
    scenario.jobs.push_back(std::move(job));
  }
  if (rounded) {
    draft.setup.assumptions.push_back(
        fmt::format("Recorded jobs take whole nodes of {}, rounded up.", counted(gpus, "GPU")));
  }
  if (idle > 0) {
    draft.setup.warnings.push_back(fmt::format(
        "left out {} that never ran or came before the start", counted(idle, "recorded job")));
  }
  if (too_large > 0) {
    leave_out(draft.setup,
              fmt::format("left out {} larger than the fleet", counted(too_large, "recorded job")));
  }
}

/// Whether the run would play the records whole and as they are, and nothing beside them.
bool can_stream(const Draft& draft, const Value& root) {
  const LoadOptions& options = draft.options;
  for (const char* key : {"start", "fleet", "traces", "events"}) {
    if (root.find(key) != nullptr) return false;
  }
  return options.stream && draft.memory == nullptr && options.from.empty() && options.to.empty() &&
         !options.scale_to;
}

}  // namespace

void read_bare_records(Draft& draft, const Value& root, const std::vector<std::string>& paths) {
  const ImportOptions& how = draft.options.import;
  const auto spool = std::make_shared<Spool>();
  draft.traces.push_back({can_stream(draft, root)
                              ? read_spooled(paths, how, draft.options.files, *spool)
                              : draft.read(paths, how),
                          {},
                          {paths[0]}});
  if (spool->size() == 0) return;
  draft.spool = spool.get();
  draft.setup.source = spool;
}

void declare_import_options(Keys& keys, ImportOptions& options) {
  keys.add("node", options.node, as::text, "The host of records that name none.");
  if (const Value* year = keys.raw("year", as::count.shape, "Of the first line, if it has none.")) {
    options.year = static_cast<int>(yaml::read_integer(*year, 1970, 2968));
  }
  keys.add("timezone", options.timezone, as::text, "Of times that carry no offset.");
  if (keys.has("timezone")) check_zone(options.timezone, keys.at("timezone").where());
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
    for (const Value& member : columns->items) options.columns[member.key] = as::text.read(member);
  }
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

void declare_trace(Keys& keys, Draft& draft) {
  ImportOptions options = draft.options.import;
  Trace trace;
  keys.shorthand("path");
  keys.require({"path"});
  const Value* const given = keys.raw("path", as::text.shape, "Files or folders of records.", true);
  declare_import_options(keys, options);
  keys.section("jobs", "What the recorded jobs are like.", [&](Keys& inner) {
    declare_job_habits(inner, trace.job);
    inner.done();
  });
  if (!keys.done()) return;
  trace.where = keys.value().where();
  options.as_written = true;
  trace.records = draft.read(record_paths(*given, draft.options.files), options);
  draft.traces.push_back(std::move(trace));
}

void join_traces(Draft& draft) {
  Setup& setup = draft.setup;
  for (Trace& trace : draft.traces) {
    Records& records = trace.records;
    setup.reads_records = true;
    for (const auto& [into, more] : {std::pair(&setup.notes, &records.notes),
                                     {&setup.warnings, &records.warnings},
                                     {&setup.left_out, &records.left_out},
                                     {&setup.assumptions, &records.assumptions}}) {
      into->insert(into->end(), more->begin(), more->end());
    }
    const Time origin = records.absolute ? setup.start : 0;
    adopt_jobs(draft, trace, origin);
    adopt_signals(draft, records, origin);
  }
}

}  // namespace fleet::io::config
