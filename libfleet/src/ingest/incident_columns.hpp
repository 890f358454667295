#pragma once

#include <optional>
#include <string_view>

#include "ingest/source.hpp"

// What tables of incidents and of jobs have in common.
namespace fleet::io {

inline constexpr std::string_view end_columns =
    "until end endtime timeend ended endedat endsat finish finished finishtime resolved resolvedat "
    "closed closedat fixed probfixed restored recovered recoveredat repaired upat to enddate";
inline constexpr std::string_view length_columns =
    "duration elapsed runtime downtime durations durationseconds durationsec durationms "
    "durationminutes durationmin durationhours durationh durationdays downtimeminutes "
    "downtimehours";
inline constexpr std::string_view kind_columns = "kind type eventtype event signal";
inline constexpr std::string_view code_columns = "code xid xidcode errorcode";
inline constexpr std::string_view alert_columns = "alertname alert condition check checkname";
inline constexpr std::string_view label_columns =
    "label category fault faulttype failure failuretype cause rootcause reason problem issue "
    "incident error symptom summary title description message component notes";

/// Whether a table says what happened, or when it ended.
bool describes_incidents(const Preview& preview);

/// "2h", Slurm's "1-15:14:55", or a number in the unit that its heading names, else in seconds.
std::optional<Duration> length_in(Table& table, Column column);

/// The hosts of a cell that may hold a Slurm host list.
std::vector<std::string> hosts_in(std::string_view cell);

}  // namespace fleet::io
