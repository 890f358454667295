#pragma once

#include <fstream>
#include <map>

#include "fleet/io/log.hpp"
#include "fleet/study/sweep.hpp"

namespace fleet::study {

/// Where a sweep's rows go. A file takes each as it is finished, so that a kill loses none, and is
/// put in order at the end. Without a path, `print` takes them in order, if there is one.
class RowFile {
 public:
  RowFile(const Sweep& sweep, std::string path, io::Write print = {})
      : sweep_(sweep), path_(std::move(path)), print_(std::move(print)) {}

  /// Takes the rows of an earlier file as done. Returns how many it had.
  std::size_t adopt(const std::string& path);
  /// Likewise for its own file, if that exists.
  std::optional<std::size_t> resume();
  /// Writes what is done, and returns those of `wanted` that are not.
  std::vector<std::size_t> begin(const std::vector<std::size_t>& wanted);
  void add(std::span<const Row> rows);
  /// Returns all the rows, in order.
  std::vector<Row> finish();

 private:
  [[nodiscard]] std::string lines(std::size_t from, std::size_t until) const;
  void print_until(std::size_t run);

  const Sweep& sweep_;
  std::string path_;
  io::Write print_;
  std::ofstream file_;
  std::map<std::size_t, Row> rows_;
  std::vector<std::size_t> missing_;  ///< Descending.
  std::size_t printed_until_ = 0;
};

}  // namespace fleet::study
