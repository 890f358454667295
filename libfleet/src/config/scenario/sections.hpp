#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/distribution_form.hpp"
#include "config/job_room.hpp"
#include "config/scenario.hpp"
#include "fleet/io/load.hpp"
#include "fleet/io/outlook.hpp"
#include "fleet/model/attributes.hpp"
#include "load_cache.hpp"

// The readers of a scenario's sections. Each `declare_` follows the contract of `Keys`, and fills
// in its last parameters.
namespace fleet::io::config {

/// The date of time 0.
struct Clock {
  std::string timezone;
  Time start = 0;
  bool dated = false;

  /// A duration or a number of seconds from the start, or a date and time.
  [[nodiscard]] Time time(const Value& value) const;
};

/// Refuses input that would keep a run going all but for ever.
struct EventLimit {
  std::optional<Duration> duration;
  Duration play_out = 0;
  double expected = 0;

  /// How often something can happen `every` so long, within `span` and the run.
  [[nodiscard]] double repeats(Duration every, Duration span) const;
  void expect(double count, const Value& where);
};

/// What gives meaning to the times and names in a section, once the start and the fleet are known.
struct Context {
  const Clock& clock;
  const Fleet& fleet;
  const std::vector<Action>& actions;
  Vocabulary& names;
  EventLimit& limit;
  mutable JobRoom room{fleet};

  /// The nodes of a host list.
  [[nodiscard]] std::vector<NodeId> nodes(const Value& value) const;
};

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
  std::optional<bool> fatal;
  std::string action;
  AttributeList attributes;

  /// Refuses a signal that lacks what its kind needs.
  Signal intern(Vocabulary& names, const Value& where) const;
};

struct Cable {
  std::string from;  ///< A switch.
  std::string to;    ///< Empty where the switch is only being named.
  Location where;
};

/// The fleet and its network as written.
struct FleetPlan {
  Names nodes;
  Fleet fleet;                                  ///< Without its parts.
  std::vector<std::vector<std::string>> links;  ///< As `Fleet::groups`.
  std::vector<Cable> cables;
  bool partial = false;  ///< It lacks the nodes that never failed.
};

/// One entry of `traces:`, read.
struct Trace {
  std::shared_ptr<const RecordStream> stream;
  std::optional<Job> job;  ///< What its jobs have beside their records, in place of the workload's.
  Location where;
  Time began = never;  ///< Where the recording starts before its first signal.
};

struct Telemetry {
  std::vector<std::string> metrics;  ///< The synthetic ones, which the monitors sample.
  std::vector<Scenario::MakeMonitor> monitors;
  std::vector<Trace> recorded;
};

struct FaultTypes {
  std::vector<FaultType> all;
  Names named;  ///< The entries of `fault_types:`, which come first.
};

struct LabelRule {
  Globs label;
  Globs except;
  Signal signal;
  bool quotes_code = false;  ///< The code is the one that the label gives.
};

struct Hours {
  std::uint32_t days = 0x1F;  ///< A bit for each, from Monday.
  Duration from = 9 * hour;
  Duration to = 17 * hour;
};

/// When people work, as written.
struct Roster {
  struct Shift {
    Hours hours;
    std::uint32_t technicians = 0;
  };

  std::optional<Hours> hours;
  std::optional<std::uint32_t> technicians;  ///< During those hours.
  std::vector<Shift> shifts;
};

/// Nodes to add to the fleet as spares.
struct Spares {
  Limit nodes;
  std::string per;  ///< A label; empty for the whole fleet.
  Location where;
};

struct Workload {
  double fill = 0.95;
  std::optional<std::uint32_t> nodes;
  Job job{.checkpoint = {30 * minute, 2 * minute}, .restart = 10 * minute};
};

/// What a recorded job is taken to be like: as the synthetic ones are.
Job recorded_job(const std::optional<Workload>& workload);

std::string time_shape();
/// `kind`, `code` and `name`.
void declare_alert(Keys& keys, SignalText& text,
                   const Form<SignalKind>& kinds = as::choice<SignalKind>);
/// Those, and `gpu`, `value`, `source`, `detail`, `fatal`, `action` and `attributes`.
void declare_signal(Keys& keys, SignalText& text,
                    const Form<SignalKind>& kinds = as::choice<SignalKind>);

void declare_fleet_line(Keys& keys, FleetPlan& plan);
void declare_switch(Keys& keys, std::vector<Cable>& cables);
void declare_spares(Keys& keys, Spares& spares);
/// Refuses a label that no node has.
void check_label(const Value& label, const Fleet& fleet, Words others = {});
void declare_import_options(Keys& keys, ImportOptions& options);
/// The files and folders that `given` names, which must exist.
std::vector<std::string> record_paths(const Value& given, const FileSystem& files);
void declare_trace(Keys& keys, ImportOptions options, LoadCache& cache, std::vector<Trace>& traces);
void declare_telemetry(Keys& keys, const ImportOptions& import, const FileSystem& files,
                       EventLimit& limit, Names& words, Telemetry& telemetry);

void declare_world(Keys& keys, const Context& context, Physics& world, Roster& roster);
/// The keys of `people` that say when they work, and how many.
void declare_roster(Keys& keys, Roster& roster);
void declare_job(Keys& keys, const Context& context, const std::optional<Workload>& workload,
                 std::vector<Job>& jobs);
/// The keys of a job that do not say which, when or how large.
void declare_job_settings(Keys& keys, Job& job);
/// The keys `gpus`, `segment` and `elastic`.
void declare_shape(Keys& keys, const Fleet& fleet, Job& job);
/// After `done`: checks those against each other.
void check_shape(const Keys& keys, const Fleet& fleet, const Job& job);
/// The nodes by which a job of that shape can be larger or smaller.
std::uint32_t unit_of(const Job& job);
void declare_workload(Keys& keys, const Context& context, std::optional<Workload>& written);
void declare_campaign(Keys& keys, const Context& context, FaultTypes& types,
                      std::vector<Campaign>& campaigns);
void declare_fault_type(Keys& keys, const Context& context, FaultTypes& types);
void declare_fault(Keys& keys, const Context& context, FaultTypes& types,
                   std::vector<Fault>& faults);
void declare_bursts(Keys& keys, std::vector<Burst>& bursts);
void declare_random_fault(Keys& keys, const Context& context, FaultTypes& types,
                          const std::vector<Burst>& usual_bursts, std::vector<RandomFault>& faults);
void declare_inference(Keys& keys, const Context& context, FaultTypes& types, Inference& inference,
                       Outlook& outlook);
void declare_event(Keys& keys, const Context& context, std::vector<Signal>& events);
/// A label rule, or the path of a file with a list of them.
void declare_labels(Keys& keys, LoadCache& cache, Vocabulary& names, std::vector<LabelRule>& rules);
void read_label_table(const Value& table, Vocabulary& names, std::vector<LabelRule>& rules);
void declare_initial(Keys& keys, const Context& context, Initial& initial);
void declare_order(Keys& keys, const Context& context, std::vector<ScriptedOrder>& orders);
void declare_expectation(Keys& keys, const Context& context, const Physics& world,
                         const FileSystem& files, std::vector<Expectation>& expectations);
void declare_property(Keys& keys, std::string& name, PropertyClaim& claim);
/// After `done`. Returns whether the line names a built-in property.
bool settle_property(const Keys& keys, const std::string& name, PropertyClaim& claim);

}  // namespace fleet::io::config
