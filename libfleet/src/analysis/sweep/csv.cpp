#include <fmt/core.h>

#include <charconv>

#include "fleet/io/summary.hpp"
#include "fleet/study/sweep.hpp"
#include "util/scalars.hpp"
#include "util/text.hpp"

namespace fleet::study {
namespace {

/// A user's text and a comma. It stays on one line, and no spreadsheet takes it for a formula.
std::string text_cell(std::string_view text) {
  std::string safe = io::printable(text);
  if (safe.find_first_of("=+-@") == 0 && !io::parse_number(safe)) safe.insert(0, 1, '\'');
  if (safe.find_first_of(",\"") == std::string::npos) return safe + ',';
  std::string quoted = "\"";
  for (const char letter : safe) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + "\",";
}

std::string figure_cell(std::optional<double> figure) {
  return figure ? io::figure_text(figure) + ',' : ",";
}

std::string value_cells(const std::vector<std::string>& values) {
  std::string cells;
  for (const std::string& value : values) cells += text_cell(value);
  return cells;
}

std::string key_cells(const Sweep& sweep) {
  std::string cells;
  // The row's own seed has a column of that name.
  for (const Axis& axis : sweep.axes())
    cells += text_cell(axis.key == "seed" ? "first_seed" : axis.key);
  return cells;
}

template <class Number>
bool read_cell(std::string_view cell, Number& number, int base = 10) {
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number, base);
  return error == std::errc{} && end == cell.data() + cell.size();
}

/// Text may hold commas, so the cells are counted from both ends.
Row parse_row(const Sweep& sweep, std::string_view line, const io::Location& where) {
  const io::Words cells = io::split(line, ',');
  const std::size_t tail = figure_names.size() + 4;
  std::uint64_t fingerprint = 0;
  Row row;
  bool sound = cells.size() > tail && read_cell(cells[0], row.run) &&
               read_cell(cells.back(), fingerprint, 16);
  if (sound && (fingerprint != sweep.fingerprint() || row.run >= sweep.size())) {
    throw io::Error(where,
                    "this row is of another sweep: an input, the policy, an option or fleetsim's "
                    "version differs");
  }
  if (sound) {
    const auto own = std::span(cells).last(tail);
    for (std::size_t index = 0; index < figure_names.size(); ++index) {
      const auto figure = io::parse_number(own[index + 1]);
      row.summary[static_cast<Figure>(index)] = figure;
      sound = sound && (figure || own[index + 1].empty());
    }
    sound = sound && read_cell(own[0], row.seed) && read_cell(own[tail - 3], row.violations) &&
            read_cell(own[tail - 2], row.summary.digest, 16);
  }
  if (!sound) throw io::Error(where, "this is not a row that a sweep wrote");
  return row;
}

}  // namespace

std::string csv_header(const Sweep& sweep) {
  return fmt::format("run,input,{}seed,{},violations,digest,sweep\n", key_cells(sweep),
                     io::join(io::words_of(figure_names), ","));
}

std::string csv_line(const Sweep& sweep, const Row& row) {
  std::string line = fmt::format("{},{}{}{},", row.run, text_cell(sweep.input(row.run).name()),
                                 value_cells(sweep.values(row.run)), row.seed);
  for (std::size_t index = 0; index < figure_names.size(); ++index) {
    line += figure_cell(row.summary[static_cast<Figure>(index)]);
  }
  return line + fmt::format("{},{},{}\n", row.violations, io::digest_text(row.summary.digest),
                            io::digest_text(sweep.fingerprint()));
}

std::vector<Row> parse_rows(const Sweep& sweep, std::string_view csv, const std::string& file) {
  const std::string header = csv_header(sweep);
  if (!csv.empty() && !csv.starts_with(io::trim(header))) {
    throw io::Error({file, 1}, "these are not this sweep's columns");
  }
  std::vector<Row> rows;
  const io::Words lines = io::split(csv, '\n');
  for (std::size_t index = 1; index + 1 < lines.size(); ++index) {
    const std::string_view line = io::trim(lines[index]);
    // Shards that were joined end to end repeat the header.
    if (line.empty() || line == io::trim(header)) continue;
    rows.push_back(parse_row(sweep, line, {file, index + 1}));
  }
  return rows;
}

std::string front_csv(const Sweep& sweep, std::span<const Point> points,
                      std::span<const Goal> goals) {
  std::string csv = key_cells(sweep);
  for (const Goal& goal : goals) csv += text_cell(name_of(goal.figure));
  for (const std::size_t index : pareto_front(points, goals)) {
    csv.back() = '\n';
    csv += value_cells(points[index].values);
    for (const Goal& goal : goals) csv += figure_cell(points[index].summary[goal.figure]);
  }
  csv.back() = '\n';
  return csv;
}

}  // namespace fleet::study
