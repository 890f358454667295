#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fleet::io {

/// A column of a table in memory. The first kind is in `numbers`, and the others in `integers`.
struct FrameColumn {
  enum class Kind : std::uint8_t {
    number,     ///< NaN is missing.
    integer,    ///< INT64_MIN is missing, here and for times.
    instant,    ///< Microseconds since 1970.
    wall_time,  ///< Likewise, but on the clock of `ImportOptions::timezone`.
    date,       ///< A wall time at midnight that stands for its day.
    text,       ///< An index into `texts`.
  };

  std::string name;
  Kind kind = Kind::number;
  std::vector<double> numbers;
  std::vector<std::int64_t> integers;
  std::vector<std::string> texts;

  [[nodiscard]] std::size_t size() const {
    return kind == Kind::number ? numbers.size() : integers.size();
  }
};

/// Columns of one length. Errors count its lines as a file's: the first row is line 2.
using Frame = std::vector<FrameColumn>;

}  // namespace fleet::io
