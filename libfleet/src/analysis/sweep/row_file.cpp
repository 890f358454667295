#include "fleet/study/row_file.hpp"

#include <cerrno>
#include <filesystem>

#include "util/files.hpp"

namespace fleet::study {

std::size_t RowFile::adopt(const std::string& path) {
  const std::vector<Row> rows = parse_rows(sweep_, io::read_file(path), path);
  for (const Row& row : rows) rows_.emplace(row.run, row);
  return rows.size();
}

std::optional<std::size_t> RowFile::resume() try {
  return std::filesystem::is_regular_file(path_) ? std::optional(adopt(path_)) : std::nullopt;
} catch (const io::Error& error) {
  throw io::Error(error.where(), error.cause() + "; --restart overwrites the file");
}

std::vector<std::size_t> RowFile::begin(const std::vector<std::size_t>& wanted) {
  std::vector<std::size_t> missing;
  for (const std::size_t run : wanted) {
    if (!rows_.contains(run)) missing.push_back(run);
  }
  missing_.assign(missing.rbegin(), missing.rend());
  if (path_.empty()) {
    if (print_) print_(csv_header(sweep_));
    return missing;
  }
  io::write_file(path_, csv_header(sweep_) + lines(0, SIZE_MAX));
  file_.open(path_, std::ios::app);
  if (!file_) throw io::WriteError(path_, errno);
  return missing;
}

void RowFile::add(std::span<const Row> rows) {
  for (const Row& row : rows) rows_.emplace(row.run, row);
  if (!path_.empty()) {
    for (const Row& row : rows) file_ << csv_line(sweep_, row);
    if (!file_.flush()) throw io::WriteError(path_, errno);
    return;
  }
  while (!missing_.empty() && rows_.contains(missing_.back())) missing_.pop_back();
  if (!missing_.empty()) print_until(missing_.back());
}

std::vector<Row> RowFile::finish() {
  if (path_.empty()) {
    print_until(SIZE_MAX);
  } else if (file_.close(); std::filesystem::is_regular_file(path_)) {
    io::write_file(path_, csv_header(sweep_) + lines(0, SIZE_MAX));
  }
  std::vector<Row> rows;
  rows.reserve(rows_.size());
  for (const auto& entry : rows_) rows.push_back(entry.second);
  return rows;
}

std::string RowFile::lines(std::size_t from, std::size_t until) const {
  std::string text;
  for (auto entry = rows_.lower_bound(from); entry != rows_.end() && entry->first < until;
       ++entry) {
    text += csv_line(sweep_, entry->second);
  }
  return text;
}

void RowFile::print_until(std::size_t run) {
  if (print_) print_(lines(printed_until_, run));
  printed_until_ = run;
}

}  // namespace fleet::study
