#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "fleet/io/records.hpp"
#include "fleet/run/result.hpp"
#include "ingest/tape.hpp"

namespace fleet::io {

/// A trace that has been read and checked, and waits outside memory for one run.
class Spool final : public SignalSource {
 public:
  /// The next stretch of the file.
  void add(std::unique_ptr<Tape> tape, Renaming ids, std::size_t lines_before);

  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] bool sorted() const;
  /// By time: a signal at the start, the first outage of each label, and a signal at the end.
  [[nodiscard]] std::vector<Signal> outline() const;
  /// How many begin, by label.
  [[nodiscard]] std::map<NameId, std::uint64_t> outages() const;
  /// When each of that many nodes has its first signal.
  [[nodiscard]] std::vector<Time> first_signals(std::size_t nodes) const;

  /// Has the signals of each instant played in the order of these names.
  void sort_ties_by(const Names& nodes);
  /// Makes what is played count from `origin`, in another vocabulary.
  void move(const Renaming& ids, Time origin);
  /// Has each outage changed as it is played.
  void amend_outages(std::function<void(Signal&)> amend) { amend_ = std::move(amend); }

  std::span<const Signal> next() override;
  void clear() { parts_.clear(); }

 private:
  struct Part {
    std::unique_ptr<Tape> tape;
    Placing placing;
  };

  void place(Signal& signal, const Part& part) const;
  void amend(Signal& signal) const;
  std::size_t play(std::span<Signal> batch);

  std::vector<Part> parts_;
  std::size_t playing_ = 0;
  std::function<void(Signal&)> amend_;
  std::vector<Id> ranks_;
  std::vector<Signal> batch_;
  std::size_t given_ = 0;   ///< Of the batch, by the last call.
  std::size_t filled_ = 0;  ///< The rest is an instant that may go on.
};

/// As `read_records`. But if the paths are one long trace in order of time, its signals are left in
/// `spool`, and the records hold only their outline.
Records read_spooled(const std::vector<std::string>& paths, const ImportOptions& options,
                     const FileSystem& files, Spool& spool);

}  // namespace fleet::io
