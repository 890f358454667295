#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/policy.hpp"
#include "fleet/io/load.hpp"
#include "fleet/io/outlook.hpp"
#include "ingest/period.hpp"
#include "ingest/spool.hpp"

// The readers of a scenario's parts. Each `declare_` follows the contract of `Keys`.
namespace fleet::io::config {

/// A signal as written, before its words have ids.
struct SignalText {
  std::optional<SignalKind> kind;
  std::optional<std::uint32_t> code;
  std::optional<double> value;
  std::string name;
  std::string gpu;
  std::string job;
  std::string source;
  std::string detail;
};

struct Cable {
  std::string from;  ///< A switch.
  std::string to;    ///< Empty where the switch is only being named.
  Location where;
};

/// The fleet and its network as written.
struct FleetPlan {
  std::vector<std::vector<std::string>> links;  ///< As `Fleet::groups`.
  std::vector<Cable> cables;
};

/// One entry of `traces:`, read.
struct Trace {
  Records records;
  Job job;  ///< What its jobs have beside their times and sizes.
  Location where;
  Time began = never;  ///< Where the recording starts before its first signal.
};

struct LabelRule {
  Globs label;
  Signal signal;
};

struct Hours {
  std::uint32_t days = 0x1F;  ///< A bit for each, from Monday.
  Duration from = 9 * hour;
  Duration to = 17 * hour;
};

struct Workload {
  double fill = 0.95;
  std::optional<std::uint32_t> nodes;
  Job job{.checkpoint = {30 * minute, 2 * minute}, .restart = 10 * minute};
  bool asked_for = false;
};

class Memory;

/// A scenario on its way in.
struct Draft {
  LoadOptions options;
  Setup setup;
  Scenario& scenario = setup.scenario;
  FleetPlan plan;
  std::vector<Trace> traces;
  std::vector<LabelRule> labels;
  std::optional<Hours> hours;
  Names type_names;  ///< Of `fault_types:`, whose entries come first in the scenario's.
  std::vector<std::string> synthetic_metrics;
  double expected_signals = 0;
  std::optional<Workload> workload;
  Outlook outlook = Outlook::usual;
  std::map<JobId, Duration> queued;  ///< How long each recorded job really waited to start.
  Memory* memory = nullptr;          ///< Null for an input that is loaded only once.
  Spool* spool = nullptr;            ///< Holds the signals of a streamed trace.

  [[nodiscard]] Records read(const std::vector<std::string>& paths, const ImportOptions& how) const;

  /// A duration or a number of seconds from the start, or a date and time.
  [[nodiscard]] Time time(const Value& value) const;
  /// The nodes of a host list.
  [[nodiscard]] std::vector<NodeId> nodes(const Value& value) const;
  /// Refuses a signal that lacks what its kind needs.
  Signal signal(const SignalText& text, const Value& where);
  /// How often something can happen `every` so long, within `span` and the run.
  [[nodiscard]] double repeats(Duration every, Duration span) const;
  /// Refuses input that would keep a run going all but for ever.
  void expect_signals(double count, const Value& where);
};

std::string time_shape();
/// `kind`, `code` and `name`.
void declare_alert(Keys& keys, SignalText& text);
/// Those, and `gpu`, `value`, `source` and `detail`.
void declare_signal(Keys& keys, SignalText& text);

void declare_fleet_line(Keys& keys, Draft& draft);
void declare_switch(Keys& keys, Draft& draft);
void declare_world(Keys& keys, Draft& draft);
void declare_hours(Keys& keys, Hours& hours);
void declare_job(Keys& keys, Draft& draft);
/// The keys of a job that do not say which, when or how large.
void declare_job_habits(Keys& keys, Job& job);
void declare_workload(Keys& keys, Draft& draft);
void declare_fault_type(Keys& keys, Draft& draft);
void declare_fault(Keys& keys, Draft& draft);
void declare_random_fault(Keys& keys, Draft& draft);
void declare_inference(Keys& keys, Draft& draft);
void declare_event(Keys& keys, Draft& draft);
void declare_trace(Keys& keys, Draft& draft);
void declare_import_options(Keys& keys, ImportOptions& options);
/// The files and folders that `given` names, which must exist.
std::vector<std::string> record_paths(const Value& given, const FileSystem& files);
void declare_telemetry(Keys& keys, Draft& draft);
/// A list of label rules, or the path of a file that holds one.
void declare_labels(Keys& keys, Draft& draft);
void declare_initial(Keys& keys, Draft& draft);
void declare_order(Keys& keys, Draft& draft);
void declare_expectation(Keys& keys, Draft& draft);
void declare_property(Keys& keys, std::string& name, PropertyClaim& claim);
/// After `done`. Returns whether the line names a built-in property.
bool settle_property(const Keys& keys, const std::string& name, PropertyClaim& claim);

/// The records that stand in the scenario `root`, streamed where that changes nothing.
void read_bare_records(Draft& draft, const Value& root, const std::vector<std::string>& paths);
/// Makes the fleet from the traces if none was written, and then the network.
void settle_fleet(Draft& draft, const Value& root);
/// Checks the network as a graph, and flattens it into `fleet.parts`.
void build_topology(const FleetPlan& plan, Fleet& fleet);
/// Moves the traces' signals and jobs into the scenario, once its start is known.
void join_traces(Draft& draft);
void read_label_file(Draft& draft, const std::string& path, const Location& named_at);
/// Gives recorded outages the kinds that their labels stand for.
void classify_outages(Draft& draft);
void add_usual_assumptions(Draft& draft);
void warn_of_unseen_signatures(Draft& draft);
std::vector<Period> shifts_of(const Hours& hours, const Setup& setup);

Time last_recorded(const std::vector<Signal>& events);
/// A sentence for each list that goes on after the scenario's `duration`.
std::vector<std::string> past_the_end(const Setup& setup);
void cut_period(Draft& draft);
void scale_fleet(Draft& draft);
void add_workload(Draft& draft);
/// For bare records, a `ticket` that the user gives takes the place of the recorded durations.
void settle_bare_ticket(Draft& draft, const Value& root);
void state_repair_times(Draft& draft);

/// The scenario that bare records stand in.
Value bare_root(const LoadOptions& options);
void apply_site(Value& root, const LoadOptions& options, Memory& memory);
/// Applies the settings of the scenario, and returns those for the policy once it is resolved.
std::vector<std::string> apply_scenario_settings(Value& root, const LoadOptions& options);

struct ChosenPolicy {
  PolicyTree tree;
  Policy policy;
};

ChosenPolicy choose_policy(const Value& root, const std::vector<std::string>& sets,
                           const LoadOptions& options, Memory& memory);

/// The scenario in `root`, with `records` as one more trace. A caller that asks for the
/// `policy`'s tree checks for itself whether that fits the world.
Setup read_setup(Value root, const std::string& name, const LoadOptions& options,
                 const std::vector<std::string>& records = {}, PolicyTree* policy = nullptr,
                 Memory* memory = nullptr);

}  // namespace fleet::io::config
