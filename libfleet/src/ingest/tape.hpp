#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "fleet/model/signal.hpp"
#include "ingest/renaming.hpp"

namespace fleet::io {

/// Where the signals of one stretch of a file belong in a run.
struct Placing {
  Renaming ids;
  std::uint32_t lines_before = 0;
  Time origin = 0;

  void apply(Signal& signal) const {
    ids.apply(signal);
    signal.line += lines_before;
    signal.at -= origin;
    if (signal.until != never) signal.until -= origin;
  }
};

/// The signals of one file, packed into about 12 bytes each, to be played back once. All but the
/// last block go to a temporary file that has no name; what cannot be written stays in memory.
class Tape {
 public:
  struct Outages {
    Signal first;
    std::uint64_t begun = 0;
  };

  Tape() = default;
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;
  ~Tape();

  void add(const Signal& signal) {
    if (words_.size() - used_ < longest_entry) make_room();
    const auto gap = static_cast<std::uint64_t>(signal.at - last.at);
    const bool fits = gap <= UINT32_MAX && signal.line == last.line + 1 && size > 0 &&
                      signal.until == never && signal.kind < SignalKind::outage &&
                      std::bit_cast<std::uint64_t>(signal.value) == 0;
    if (fits) {
      pack(signal, static_cast<std::uint32_t>(gap));
    } else {
      add_whole(signal);
    }
    if (signal.node >= first_signals.size()) first_signals.resize(signal.node + 1, signal.at);
    last.at = signal.at;
    last.line = signal.line;
    ++size;
  }

  /// Fills the front of `batch`, and gives how much of it; 0 at the end. No `add` may follow.
  std::size_t play(std::span<Signal> batch, const Placing& placing);

  std::uint64_t size = 0;
  bool sorted = true;
  Signal first;
  Signal last;                        ///< The first, moved to the time and the line of the last.
  std::map<NameId, Outages> outages;  ///< By label.
  std::vector<Time> first_signals;    ///< By node, since nodes are numbered as they appear.

 private:
  // An entry is a head, the time since the entry before, the job, and the rarer fields that the
  // head says it has. Or it is the head `whole`, and a `Signal` as it lies in memory.
  static constexpr unsigned kind_shift = 20;
  static constexpr unsigned clears_shift = 24;
  static constexpr unsigned fields_shift = 25;
  static constexpr std::uint32_t whole = UINT32_MAX;
  static constexpr std::size_t longest_entry = 1 + sizeof(Signal) / sizeof whole;

  /// Calls `visit` with each rarer field's bit, the field, and its value when it is absent.
  static void each_field(auto& signal, const auto& visit) {
    visit(fields_shift, signal.code, 0);
    visit(fields_shift + 1, signal.gpu, no_id);
    visit(fields_shift + 2, signal.name, no_id);
    visit(fields_shift + 3, signal.detail, no_id);
    visit(fields_shift + 4, signal.source, no_id);
  }

  void pack(const Signal& signal, std::uint32_t gap) {
    std::uint32_t* const entry = &words_[used_];
    std::uint32_t head = signal.node | static_cast<std::uint32_t>(signal.kind) << kind_shift |
                         static_cast<std::uint32_t>(signal.clears) << clears_shift;
    std::size_t length = 3;
    each_field(signal, [&](unsigned bit, std::uint32_t field, std::uint32_t absent) {
      if (field == absent) return;
      entry[length++] = field;
      head |= 1U << bit;
    });
    entry[0] = head;
    entry[1] = gap;
    entry[2] = signal.job;
    used_ += length;
  }

  void add_whole(const Signal& signal);
  void make_room();
  bool save_block();
  bool load_block();

  std::vector<std::uint32_t> words_;  ///< The block that is being filled or played.
  std::size_t used_ = 0;
  int file_ = -1;
  std::vector<std::size_t> saved_;  ///< The words in each block of the file.
  std::vector<std::vector<std::uint32_t>> unsaved_;

  bool playing_ = false;
  std::size_t blocks_played_ = 0;
  std::size_t words_played_ = 0;
  Time played_at_ = 0;
  std::uint32_t played_line_ = 0;
};

}  // namespace fleet::io
