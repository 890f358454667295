#pragma once

#include <cstdint>
#include <string_view>

namespace fleet::io {

/// A line of dmesg, kmsg, syslog or journalctl, divided but not yet interpreted.
struct LogLine {
  enum class Clock : std::uint8_t {
    none,
    wall,
    uptime,         ///< Seconds since boot.
    uptime_micros,  ///< Microseconds since boot.
    step,           ///< Seconds since the line before, as `dmesg --reltime` prints.
  };
  enum class Sender : std::uint8_t { kernel, program, syslog };

  Clock clock = Clock::none;
  Sender sender = Sender::kernel;
  std::string_view stamp;
  std::string_view host;
  std::string_view message;
};

/// A line in no known form has no clock, and is all message.
LogLine split_log_line(std::string_view line);

}  // namespace fleet::io
