#include "fleet/io/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "fleet/io/detail/calendar.hpp"
#include "merge.hpp"
#include "source.hpp"

namespace fleet::io {
namespace detail {
namespace {

std::string why_unknown(const Preview& preview) {
  if (preview.text.starts_with("PK\3\4"))
    return "it is a spreadsheet or a zip archive; save it as CSV";
  if (preview.text.substr(1).starts_with("7zXZ"))
    return "it is compressed with xz; pipe it from xzcat";
  if (preview.text.find('\0') != nowhere)
    return "it is not text in UTF-8, or UTF-16 with a byte-order mark";
  if (preview.json) return "it is JSON, but of no known source";
  if (preview.has_late_json()) return "text stands before its JSON";
  if (preview.text.starts_with("apiVersion:") || has_text(preview.text.substr(0, 80), "LAST SEEN"))
    return "it is kubectl's YAML or table; export the events with -o json";
  if (has_text(preview.text.substr(0, 4096), " NVRM: ")) {
    return "it has kernel messages, but their times are in no known form (export them with "
           "dmesg --time-format iso, or journalctl -k -o short-iso-precise)";
  }
  if (preview.table.header.empty()) {
    return "it is in no known format (if it is a table without a header row, name its columns "
           "with --columns)";
  }
  const char* const field = preview.has_column("at", time_columns) ? "node" : "at";
  return fmt::format("no column gives '{0}'; name one with --map {0}=COLUMN (it has {1})", field,
                     join(words_of(preview.table.header), ", ").substr(0, 300));
}

/// Offers each file to the sources, and merges what they find.
class Import {
 public:
  explicit Import(const ImportOptions& options) : options_(options), sources_(all_sources()) {
    check_zone(options.timezone, {"--timezone"});
  }

  void allow(Spool* spool) { collector_.spool = spool; }

  void read(Input input, bool in_folder) {
    Reading reading(std::move(input), options_);
    const std::string& name = reading.input.name();
    if (trim(reading.input.unread()).empty() && !reading.input.read_more()) {
      files_.push_back({name, "empty"});
      return;
    }
    const Preview preview(reading);
    reading.shares_map = true;
    find_mapped_columns(preview);
    const auto source = std::find_if(sources_.begin(), sources_.end(),
                                     [&](const auto& one) { return one->recognises(preview); });
    if (source == sources_.end()) {
      if (!in_folder && files_.empty()) check_mapped_columns();
      const std::size_t line = preview.has_late_json() ? 0 : preview.table.lines_before_rows;
      if (!in_folder) throw Error({name, std::max<std::size_t>(line, 1)}, why_unknown(preview));
      unknown_.push_back(name + ": passed over, in no known format (name it alone to see why)");
      return;
    }
    collector_.begin_file(reading);
    (*source)->read(reading, collector_);
    files_.push_back({name, (*source)->format(), reading.tally});
    if (reading.times.met_repeated_hour()) {
      collector_.assume(
          fmt::format("{} has times in the hour that a clock change repeats; they "
                      "are in its first pass until the file's clock goes back",
                      name));
    }
  }

  Records finish() {
    if (files_.empty() && !unknown_.empty()) {
      throw Error("no file holds records; " + unknown_.front());
    }
    check_mapped_columns();
    Records& records = collector_.records;
    write_notes(records.notes);
    for (const auto& source : sources_) source->finish(collector_);
    if (stays_spooled()) {
      records.signals = collector_.spool->outline();
    } else {
      if (collector_.spool != nullptr) unspool(*collector_.spool);
      sort_by_time(records.signals);
      if (files_.size() > 1) drop_overlap(records);
      for (const auto& source : sources_) source->amend(collector_);
      check_last_times(records);
      renumber_nodes(records);
    }
    note_split_hosts(records);
    return std::move(records);
  }

 private:
  struct FileRead {
    std::string name;
    std::string_view format;
    Tally tally;
  };

  [[nodiscard]] bool stays_spooled() const {
    constexpr std::uint64_t least_spooled = 50'000;
    const Spool* const spool = collector_.spool;
    return spool != nullptr && spool->size() >= least_spooled && spool->sorted();
  }

  void unspool(Spool& spool) {
    for (auto batch = spool.next(); !batch.empty(); batch = spool.next()) {
      for (const Signal& signal : batch) {
        try {
          collector_.add(signal);
        } catch (const Ambiguous& error) {
          throw Error({files_[0].name, signal.line}, error.cause());
        }
      }
    }
    spool.clear();
  }

  void find_mapped_columns(const Preview& preview) {
    for (const auto& [field, column] : options_.columns) {
      if (preview.table.named(column) != no_column || preview.has_key(column) ||
          has_text(preview.text.substr(0, 4096), column + "=\"")) {
        mapped_found_.insert(column);
      }
    }
    headings_.insert(preview.table.header.begin(), preview.table.header.end());
  }

  void check_mapped_columns() const {
    for (const auto& [field, column] : options_.columns) {
      if (mapped_found_.contains(column)) continue;
      throw Error({"--map"}, unknown_word("column", column, words_of(headings_)));
    }
  }

  /// A line per file, or per format where the files are many.
  void write_notes(std::vector<std::string>& notes) const {
    constexpr std::size_t most_listed = 10;
    std::map<std::string_view, std::pair<std::size_t, Tally>> totals;
    for (const FileRead& file : files_) {
      if (files_.size() <= most_listed) {
        notes.push_back(fmt::format("{} ({}): {}", file.name, file.format, file.tally.text()));
      } else {
        ++totals[file.format].first;
        totals[file.format].second.add(file.tally);
      }
    }
    for (const auto& [format, total] : totals) {
      notes.push_back(
          fmt::format("{} ({}): {}", counted(total.first, "file"), format, total.second.text()));
    }
    for (std::size_t index = 0; index < std::min(unknown_.size(), most_listed); ++index) {
      notes.push_back(unknown_[index]);
    }
    if (unknown_.size() > most_listed) {
      notes.push_back(fmt::format("passed over {} in no known format",
                                  counted(unknown_.size() - most_listed, "more file")));
    }
  }

  const ImportOptions& options_;
  std::vector<std::unique_ptr<Source>> sources_;
  Collector collector_;
  std::vector<FileRead> files_;
  std::vector<std::string> unknown_;
  std::set<std::string> headings_;
  std::set<std::string> mapped_found_;
};

Records read_listed(const std::vector<std::string>& paths, const ImportOptions& options,
                    Spool* spool) {
  Import reader(options);
  const std::vector<ListedFile> files = list_files(paths);
  if (files.size() == 1) reader.allow(spool);
  for (const ListedFile& file : files) reader.read(Input(file.path), file.in_folder);
  return reader.finish();
}

}  // namespace

Records read_spooled(const std::vector<std::string>& paths, const ImportOptions& options,
                     Spool& spool) {
  return read_listed(paths, options, &spool);
}

}  // namespace detail

Records read_records(const std::vector<std::string>& paths, const ImportOptions& options) {
  return detail::read_listed(paths, options, nullptr);
}

Records parse_records(const std::string& name, std::string_view content,
                      const ImportOptions& options) {
  detail::Import reader(options);
  reader.read(detail::Input(name, content), false);
  return reader.finish();
}

}  // namespace fleet::io
