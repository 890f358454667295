#include <algorithm>

#include "ingest/source.hpp"
#include "util/scalars.hpp"

namespace fleet::io {
namespace {

/// Without a comment, a spreadsheet's quotes and empty cells, or what `kubectl get nodes -o name`
/// puts first.
std::string_view list_in(std::string_view line) {
  line = trim(line.substr(0, line.find('#')));
  line = line.substr(0, line.find_last_not_of(",;") + 1);
  if (take_prefix(line, "\"") && line.ends_with('"')) line.remove_suffix(1);
  take_prefix(line, "node/");
  return line;
}

bool is_heading(std::string_view line) {
  if (line.find_first_of(",;|\t") != nowhere) return false;  // "node,name" heads a table.
  return has_text(" node nodes nodelist nodename name host hosts hostname hostnames ",
                  ' ' + plain_key(line) + ' ');
}

bool is_host_name(std::string_view name) {
  const auto fits = [](char letter) {
    return is_letter(letter) || is_digit(letter) || has_text("._-", {&letter, 1});
  };
  const bool address = std::ranges::count(name, '.') == 3;
  return std::ranges::all_of(name, fits) && (address || std::ranges::any_of(name, is_letter));
}

/// The whole fleet: a host name or a Slurm host list on each line.
class NodeListSource final : public Source {
 public:
  [[nodiscard]] std::string_view format() const override { return "node list"; }

  /// With no heading, a word without a number could be anything, so most names must have one.
  [[nodiscard]] bool recognises(const Preview& preview) const override try {
    std::size_t hosts = 0;
    std::size_t numbered = 0;
    for (const std::string_view line : preview.lines) {
      const std::string_view list = list_in(line);
      if (list.empty() || hosts > 1000) continue;
      if (is_heading(list)) return true;
      for (const std::string& host : expand_hosts(list, {})) {
        if (!is_host_name(host)) return false;
        ++hosts;
        if (std::ranges::any_of(host, is_digit)) ++numbered;
      }
    }
    return hosts > 0 && 4 * numbered >= 3 * hosts;
  } catch (const Error&) {
    return false;
  }

  void read(Reading& reading, Collector& collector) override {
    List list{reading.input.name(), reading.in_folder};
    for (std::string_view line; reading.next_line(line);) {
      reading.record([&]() -> Outcome {
        line = list_in(line);
        if (line.empty() || is_heading(line)) return line.empty() ? "blank" : "heading";
        const std::vector<std::string> hosts = expand_hosts(line, {});
        collector.expand(hosts.size());
        for (const std::string& host : hosts) {
          if (!is_host_name(host)) throw Error("'" + host + "' is not a host name");
          list.hosts.emplace_back(reading.host(host));
        }
        return line_used;
      });
    }
    lists_.push_back(std::move(list));
  }

  /// A stray file in a folder, such as VERSION or a list of drained hosts, can look like the fleet.
  void finish(Collector& collector) override {
    std::erase_if(lists_, [&](const List& list) {
      const auto known = [&](const std::string& host) { return collector.knows_node(host); };
      const bool none = std::ranges::none_of(list.hosts, known);
      if (!list.in_folder || (!none && !std::ranges::all_of(list.hosts, known))) return false;
      if (none) {
        leave_out(collector.records,
                  list.file + ": left out, since it lists no node of the records");
      } else {
        collector.records.notes.push_back(
            list.file + " adds no node to the records, so it is not taken for the whole fleet");
      }
      return true;
    });
    for (const List& list : lists_) {
      for (const std::string& host : list.hosts) collector.list(collector.node(host));
    }
  }

 private:
  struct List {
    std::string file;
    bool in_folder = false;
    std::vector<std::string> hosts;
  };

  std::vector<List> lists_;
};

}  // namespace

std::unique_ptr<Source> node_list_source() { return std::make_unique<NodeListSource>(); }

}  // namespace fleet::io
