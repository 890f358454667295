#pragma once

#include <array>

#include "text_memo.hpp"
#include "trace_event.hpp"

namespace fleet::io {

/// The test is loose, so that a misspelled key gets an error that names it.
bool is_trace_json(const Preview& preview);
/// Whether a file is a trace with one event a line.
bool is_trace_lines(const Preview& preview);

/// Reads a JSON Lines trace. `add_trace_event` decides what every text means; a line made only of
/// texts that it has accepted before is built from a cache of their ids.
class TraceLines {
 public:
  TraceLines(Reading& reading, Collector& collector) : reading_(reading), collector_(collector) {}

  /// Reads a few lines; false at the end of the file.
  bool read_some();

 private:
  struct Scanned {
    EnumSet<TraceKey> keys;
    TextMemo::Probe node;
    TextMemo::Probe job;
    TraceFields fields;
  };

  /// Takes the next lines, for as long as they are plain and wholly buffered.
  std::size_t scan_group();
  const char* scan(const char* text, Scanned& line);
  bool read_one_line();
  bool recall(const Scanned& line);
  void read_new_texts(TraceFields& fields, EnumSet<TraceKey> keys);
  Outcome read_unusual_line(std::string_view line);
  TextMemo& memo(TraceKey key) { return memos_[static_cast<std::size_t>(key)]; }

  Reading& reading_;
  Collector& collector_;
  JsonParser parser_;
  std::array<Scanned, 32> group_;
  std::array<TextMemo, trace_keys.size()> memos_;
  NameId file_ = no_id;
};

}  // namespace fleet::io
