#include "bulk.hpp"

#include <algorithm>
#include <optional>

#include "util/text.hpp"

namespace fleet::io::yaml {
namespace {

/// Reads one line, and gives up on anything that YAML could take in more than one way.
class PlainLine {
 public:
  explicit PlainLine(std::string_view text) : rest_(text) {}

  std::string_view word() {
    const auto is_letter = [&](std::size_t at) {
      const char letter = at < rest_.size() ? rest_[at] : ' ';
      return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
             (letter >= '0' && letter <= '9') || letter == '_';
    };
    const auto joins = [&](std::size_t at) {
      return at > 0 && is_letter(at + 1) && std::string_view("-.:+/").find(rest_[at]) != npos;
    };
    std::size_t end = 0;
    while (is_letter(end) || joins(end)) ++end;
    const std::string_view found = rest_.substr(0, end);
    rest_.remove_prefix(end);
    return found == "null" || found == "Null" || found == "NULL" ? "" : found;
  }

  bool skip(std::string_view mark) {
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(mark.size());
    return true;
  }

  std::size_t skip_spaces() {
    const std::size_t spaces = std::min(rest_.find_first_not_of(' '), rest_.size());
    rest_.remove_prefix(spaces);
    return spaces;
  }

  /// Whether only spaces and a comment are left.
  bool ends() { return skip_spaces() > 0 ? rest_.empty() || rest_[0] == '#' : rest_.empty(); }

  /// Fills `item` from the `{key: value, ...}` that ends the line.
  bool flow_map(Value& item) {
    constexpr std::size_t most_members = 32;
    if (!skip("{")) return false;
    item.items.reserve(
        std::min<std::size_t>(std::count(rest_.begin(), rest_.end(), ',') + 1, most_members));
    do {
      skip_spaces();
      const std::string_view key = word();
      if (key.empty() || !skip(": ") || item.items.size() == most_members ||
          item.find(key) != nullptr) {
        return false;
      }
      skip_spaces();
      Value& member = item.items.emplace_back(
          Value{Value::Kind::scalar, false, item.line, item.file, std::string(key)});
      if (!text(member)) return false;
      skip_spaces();
    } while (skip(","));
    return skip("}") && ends();
  }

 private:
  static constexpr std::size_t npos = std::string_view::npos;

  bool text(Value& member) {
    member.quoted = skip("\"");
    if (!member.quoted) {
      member.text = word();
      return !member.text.empty();
    }
    member.text = rest_.substr(0, rest_.find_first_of("\"\\"));
    rest_.remove_prefix(member.text.size());
    return skip("\"");
  }

  std::string_view rest_;
};

/// The list under the key on line `at`, which then moves to the list's last line.
std::optional<Value> plain_list(const Words& lines, std::size_t& at,
                                const std::shared_ptr<const std::string>& file) {
  const auto value_at = [&](Value::Kind kind, std::size_t index) {
    return Value{kind, false, static_cast<std::uint32_t>(index + 1), file};
  };
  PlainLine head(lines[at]);
  Value found = value_at(Value::Kind::list, at);
  found.key = head.word();
  if (found.key.empty() || !head.skip(":") || !head.ends()) return std::nullopt;
  std::size_t indent = 0;
  std::size_t next = at + 1;
  for (; next < lines.size(); ++next) {
    if (lines[next].starts_with('#') || PlainLine(lines[next]).ends()) continue;
    if (!PlainLine(lines[next]).word().empty()) break;
    PlainLine line(lines[next]);
    const std::size_t spaces = line.skip_spaces();
    if (found.items.empty()) indent = spaces;
    if (spaces != indent || !line.skip("- ") ||
        !line.flow_map(found.items.emplace_back(value_at(Value::Kind::map, next)))) {
      return std::nullopt;
    }
  }
  if (found.items.empty()) return std::nullopt;
  at = next - 1;
  return found;
}

}  // namespace

std::vector<Value> take_plain_lists(std::string& text,
                                    const std::shared_ptr<const std::string>& file) {
  const Words lines = split(text, '\n');
  std::vector<Value> lists;
  std::string left;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::size_t first = at;
    left += lines[at];
    if (auto found = plain_list(lines, at, file)) lists.push_back(std::move(*found));
    left.append(at - first + (at + 1 < lines.size() ? 1 : 0), '\n');
  }
  text = std::move(left);
  return lists;
}

}  // namespace fleet::io::yaml
