#include <fmt/core.h>

#include "util/scalars.hpp"
#include "util/text.hpp"

namespace fleet::io {
namespace {

class HostListReader {
 public:
  HostListReader(std::string_view list, const Location& where) : list_(list), where_(where) {}

  std::vector<std::string> expand() {
    std::vector<std::string> hosts;
    std::string_view rest = list_;
    while (true) {
      std::vector<std::string> names = read_pattern(rest);
      check_size(hosts.size() + names.size());
      for (std::string& name : names) hosts.push_back(std::move(name));
      if (rest.empty()) return hosts;
      rest.remove_prefix(1);
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error(where_, fmt::format("bad host list '{}': {}", list_.substr(0, 200), cause));
  }

  void check_size(std::size_t count) const {
    if (count > most_nodes) refuse("it expands past the limit of 1,000,000 names");
  }

  /// Consumes up to the next comma outside brackets.
  std::vector<std::string> read_pattern(std::string_view& rest) const {
    constexpr std::size_t longest_name = 255;
    std::vector<std::string> names{""};
    rest = trim(rest);
    while (!rest.empty() && rest[0] != ',') {
      const std::vector<std::string> endings = read_piece(rest);
      check_size(names.size() * endings.size());
      if (names.back().size() + endings.back().size() > longest_name) {
        refuse("a name is past the limit of 255 bytes");
      }
      std::vector<std::string> longer;
      for (const std::string& name : names) {
        for (const std::string& ending : endings) longer.push_back(name + ending);
      }
      names = std::move(longer);
    }
    if (names[0].empty()) refuse("a name is empty");
    return names;
  }

  std::vector<std::string> read_piece(std::string_view& rest) const {
    if (rest[0] == ']') refuse("']' has no '['");
    if (rest[0] != '[') {
      const std::string_view literal = rest.substr(0, rest.find_first_of("[],"));
      rest.remove_prefix(literal.size());
      return {std::string(rest.starts_with(',') ? trim(literal) : literal)};
    }
    const std::size_t close = rest.find(']');
    if (close == std::string_view::npos) refuse("'[' has no ']'");
    std::vector<std::string> numbers;
    for (const std::string_view range : split(rest.substr(1, close - 1), ',')) {
      append_range(trim(range), numbers);
    }
    rest.remove_prefix(close + 1);
    return numbers;
  }

  void append_range(std::string_view range, std::vector<std::string>& numbers) const {
    const Words ends = split(range, '-');
    const auto first = parse_integer(ends.front());
    const auto last = parse_integer(ends.back());
    if (ends.size() > 2 || !first || !last || *last < *first || ends.front().size() > 18 ||
        ends.back().size() > 18) {
      refuse(fmt::format("'{}' is not a number or a rising range", range));
    }
    check_size(numbers.size() + static_cast<std::size_t>(*last - *first) + 1);
    for (std::int64_t number = *first; number <= *last; ++number) {
      numbers.push_back(fmt::format("{:0{}}", number, ends.front().size()));
    }
  }

  std::string_view list_;
  const Location& where_;
};

}  // namespace

std::vector<std::string> expand_hosts(std::string_view list, const Location& where) {
  return HostListReader(list, where).expand();
}

}  // namespace fleet::io
