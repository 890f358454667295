#include "config/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "ingest/time_reader.hpp"
#include "memory.hpp"
#include "util/calendar.hpp"

namespace fleet::io::config {
namespace {

/// The earliest date in the traces and the scripted lists; `never` if there is none.
Time earliest_date(const Draft& draft, const Value& root) {
  Time earliest = never;
  for (const Trace& trace : draft.traces) {
    const Records& records = trace.records;
    if (!records.absolute) continue;
    earliest = std::min({earliest, trace.began, first_time(records)});
  }
  for (const char* key : {"events", "faults", "jobs", "operator"}) {
    if (root.find(key) == nullptr) continue;
    for (const Value& item : yaml::items_of(*root.find(key))) {
      const Value* const at = item.find("at");
      if (at == nullptr) continue;
      earliest = std::min(earliest, parse_instant(at->text, draft.setup.timezone).value_or(never));
    }
  }
  return earliest;
}

void settle_start(Draft& draft, const Value& root) {
  Setup& setup = draft.setup;
  const Value* const given = root.find("start");
  const Time start = given != nullptr ? parse_instant(given->text, setup.timezone).value_or(never)
                                      : earliest_date(draft, root);
  if (given != nullptr && start == never) given->expected("a time such as 2025-03-04T00:00:00Z");
  setup.dated = start != never;
  setup.start = setup.dated ? start : default_start - utc_offset(default_start, setup.timezone);
}

void declare_settings(Keys& keys, Draft& draft) {
  Setup& setup = draft.setup;
  declare_version(keys);
  keys.section("policy", "A preset's name, a path, or a policy.", [](Keys& inner) {
    if (inner.reading()) return;  // It has been read: what traces hold depends on it.
    Policy unread;
    inner.shared_as("policy");
    inner.or_else(as::text.shape);
    declare_policy(inner, unread);
  });
  if (const Value* seed = keys.raw("seed", as::count.shape, "Decides every random draw.")) {
    setup.scenario.seed = yaml::read_integer(*seed, 0, std::numeric_limits<std::int64_t>::max());
  }
  keys.raw("start", time_shape, "The date of time 0; by default, the earliest one given.");
  setup.timezone = draft.options.import.timezone;
  keys.add("timezone", setup.timezone, as::text, "Of working hours, and of dates with no offset.");
  if (keys.has("timezone")) check_zone(setup.timezone, keys.at("timezone").where());
  if (draft.options.import.timezone == "UTC") draft.options.import.timezone = setup.timezone;
  keys.add("duration", setup.scenario.duration, as::duration, "The length of the run, inclusive.");
  keys.add("play_out", setup.scenario.play_out, as::duration,
           "With no duration, the longest that the run goes on after its last event.");
  keys.add("synthetic", setup.synthetic, as::flag, "The data is made up, and results say so.");
  keys.add("partial_fleet", setup.only_recorded_nodes, as::flag,
           "The fleet lacks the nodes that never failed; --nodes adds them.");
  const auto draws_shape = [] { return yaml::choice_shape({"name", "position"}); };
  if (const Value* by = keys.raw("draws_by", draws_shape, "What a node's luck follows.")) {
    setup.scenario.draws_by_position = yaml::read_choice(*by, {"name", "position"}) == 1;
  }
  const auto golden_shape = [] { return yaml::choice_shape({"log", "summary"}); };
  if (const Value* golden = keys.raw("golden", golden_shape, "What the golden file pins.")) {
    setup.pins_summary = yaml::read_choice(*golden, {"log", "summary"}) == 1;
  }
}

void check_run_ends(const Keys& keys, const Scenario& scenario) {
  const auto endless = [](const Job& job) { return job.work == never; };
  if (!scenario.duration && !scenario.jobs.empty() && scenario.events.empty() &&
      scenario.faults.empty() && scenario.orders.empty() &&
      std::all_of(scenario.jobs.begin(), scenario.jobs.end(), endless)) {
    keys.at("jobs").refuse("the jobs have no 'work' to finish, so the run needs 'duration'");
  }
}

template <class Timed>
void sort_by_time(std::vector<Timed>& all) {
  const auto earlier = [](const Timed& a, const Timed& b) { return a.at < b.at; };
  if (!std::is_sorted(all.begin(), all.end(), earlier)) {
    std::stable_sort(all.begin(), all.end(), earlier);
  }
}

void declare_scenario(Keys& keys, Draft& draft, const std::vector<std::string>& records) {
  const auto with = [&draft](void (*declare)(Keys&, Draft&)) {
    return [&draft, declare](Keys& inner) { declare(inner, draft); };
  };
  Scenario& scenario = draft.scenario;
  declare_settings(keys, draft);
  keys.sequence("fleet", "The nodes, in fleet order.", with(declare_fleet_line));
  keys.sequence("topology", "Switches and their uplinks.", with(declare_switch));
  keys.sequence("traces", "Files with more events, jobs or topology.", with(declare_trace));
  keys.section("telemetry", "Metrics, whose outliers become signals.", with(declare_telemetry));
  keys.then([&] {
    if (!draft.options.labels.empty()) read_label_file(draft, draft.options.labels, {"--labels"});
    if (!records.empty()) read_bare_records(draft, keys.value(), records);
    settle_start(draft, keys.value());
    settle_fleet(draft, keys.value());
  });
  keys.section("world", "How long things take, and how they go wrong.", with(declare_world));
  keys.sequence("jobs", "The work.", with(declare_job));
  keys.section("workload", "A synthetic load, if there are no jobs.", with(declare_workload));
  keys.dictionary("fault_types", "Faults by name, for type.", with(declare_fault_type));
  keys.sequence("faults", "The truth: these break things.", with(declare_fault));
  keys.sequence("random_faults", "Faults drawn by rate.", with(declare_random_fault));
  keys.sequence("events", "Observations: these break nothing.", with(declare_event));
  keys.sequence("labels", "What outages' labels stand for, or a file.", with(declare_labels));
  keys.add("infer_faults", scenario.inference.on, as::flag, "Work out faults from the signals.");
  keys.section("inference", "How faults are worked out.", with(declare_inference));
  keys.section("initial", "How things stand at the start.", with(declare_initial));
  keys.sequence("operator", "What people do.", with(declare_order));
  keys.sequence("expect", "What must come of the run.", with(declare_expectation));
  if (!keys.done()) return;

  scenario.seed = draft.options.seed.value_or(scenario.seed);
  join_traces(draft);
  sort_by_time(scenario.events);
  sort_by_time(scenario.faults);
  sort_by_time(scenario.orders);
  for (const std::string& sentence : past_the_end(draft.setup)) {
    draft.setup.warnings.push_back(sentence);
  }
  cut_period(draft);
  classify_outages(draft);
  scale_fleet(draft);
  add_usual_assumptions(draft);
  warn_of_unseen_signatures(draft);
  if (draft.setup.bare) settle_bare_ticket(draft, keys.value());
  if (draft.outlook != Outlook::usual) {
    draft.setup.assumptions.push_back(take_outlook(scenario, draft.outlook));
  }
  state_repair_times(draft);
  check_run_ends(keys, scenario);
  add_workload(draft);
  if (draft.hours) scenario.world.people.shifts = shifts_of(*draft.hours, draft.setup);
}

}  // namespace

Setup read_setup(Value root, const std::string& name, const LoadOptions& options,
                 const std::vector<std::string>& records, PolicyTree* policy, Memory* memory) {
  if (!root.is_map()) root.expected("a scenario, which is a map with 'version' and 'fleet'");
  for (const char* key : {"rules", "extends"}) {
    if (root.find(key) != nullptr && root.find("fleet") == nullptr) {
      root.find(key)->refuse("this is a policy, not a scenario; give it to --policy");
    }
  }
  Memory own(options.files);
  Memory& files = memory != nullptr ? *memory : own;
  apply_site(root, options, files);
  auto [tree, chosen] = choose_policy(root, apply_scenario_settings(root, options), options, files);

  Draft draft{options};
  draft.setup.bare = !records.empty();
  draft.memory = memory;
  Setup& setup = draft.setup;
  setup.name = name;
  setup.policy = std::move(chosen);
  watch_metrics(setup.policy, draft.options.import.metrics);
  for (const std::string& other : options.other_policies) {
    watch_metrics(load_policy(other, {}, options.files), draft.options.import.metrics);
  }
  setup.scenario.names.words.intern(unreachable_alert);
  Keys::read(root, [&](Keys& keys) { declare_scenario(keys, draft, records); });
  if (policy != nullptr) {
    *policy = tree;
  } else {
    check_world(setup.scenario.world, setup.policy, &tree.root);
  }
  return std::move(setup);
}

}  // namespace fleet::io::config

namespace fleet::io {

Setup parse_scenario(const std::string& text, const std::string& path, const LoadOptions& options) {
  return config::read_setup(yaml::parse(text, path), path, options);
}

Setup load_scenario(const std::string& path, const LoadOptions& options) {
  return parse_scenario(options.files.read(path), path, options);
}

Setup load_records(const std::vector<std::string>& paths, const LoadOptions& options) {
  if (paths.empty()) throw Error("no records were named");
  return config::read_setup(config::bare_root(options), paths[0], options, paths);
}

bool is_scenario(const std::string& path) {
  const std::string name = lower(path);
  return name.ends_with(".yaml") || name.ends_with(".yml");
}

std::string scenario_schema() {
  using namespace config;
  Draft unread;
  return to_json(Keys::schema([&](Keys& keys) { declare_scenario(keys, unread, {}); }));
}

}  // namespace fleet::io
