#include "trace_line.hpp"

namespace fleet::io::detail {
namespace {

/// Bytes that a string may hold with no escape and no check of its encoding.
constexpr auto plain_bytes = [] {
  std::array<bool, 256> plain{};
  for (std::size_t byte = ' '; byte < 0x80; ++byte) plain[byte] = byte != '"' && byte != '\\';
  return plain;
}();

/// Reads the lines that programs write: known keys, plain strings and plain numbers. It gives up
/// on anything else, and the JSON parser then decides. It relies on the control character that
/// ends every line of an `Input`.
class PlainLine {
 public:
  explicit PlainLine(std::string_view line) : at_(line.data()), end_(at_ + line.size()) {}

  bool scan(TraceFields& fields) {
    if (!take('{')) return false;
    do {
      std::string_view* const field = take_key(fields);
      if (field == nullptr || field->data() != nullptr || !take_value(*field)) return false;
    } while (take(','));
    return take('}') && at_ == end_;
  }

 private:
  bool take(char letter) {
    if (*at_ != letter) return false;
    ++at_;
    if (*at_ == ' ') ++at_;
    return true;
  }

  bool take_string(std::string_view& text) {
    if (*at_ != '"') return false;
    const char* const start = at_ + 1;
    const char* stop = start;
    while (plain_bytes[static_cast<unsigned char>(*stop)]) ++stop;
    if (*stop != '"') return false;
    text = {start, stop};
    at_ = stop + 1;
    return true;
  }

  std::string_view* take_key(TraceFields& fields) {
    using enum TraceKey;
    std::string_view rest(at_, end_);
    const auto found = [&](TraceKey key) {
      at_ = rest.data();
      if (*at_ == ' ') ++at_;
      return &fields[key];
    };
    // With their lengths known, the common keys are compared as integers.
    if (take_prefix(rest, "\"at\":")) return found(at);
    if (take_prefix(rest, "\"node\":")) return found(node);
    if (take_prefix(rest, "\"kind\":")) return found(kind);
    if (take_prefix(rest, "\"job\":")) return found(job);
    if (take_prefix(rest, "\"code\":")) return found(code);
    std::string_view word;
    const auto key = take_string(word) && take(':') ? enum_named<TraceKey>(word) : std::nullopt;
    return key ? &fields[*key] : nullptr;
  }

  bool take_value(std::string_view& text) {
    if (*at_ == '"') return take_string(text);
    const char* const start = at_;
    const char* stop = start;
    while (is_digit(*stop)) ++stop;
    if (stop == start || (*start == '0' && stop - start > 1)) return false;
    if (*stop == '.' && is_digit(stop[1])) {
      for (++stop; is_digit(*stop);) ++stop;
    }
    text = {start, stop};
    at_ = stop;
    return true;
  }

  const char* at_;
  const char* end_;
};

}  // namespace

bool is_trace_json(const Preview& preview) {
  if (!preview.json || preview.has_key("apiVersion") || preview.has_key("signals")) return false;
  return preview.has_key("at") || (preview.has_key("node") && preview.has_key("kind")) ||
         trim(preview.text) == "[]";
}

bool is_trace_lines(const Preview& preview) {
  const std::string_view text = trim(preview.text);
  const std::string_view first = trim(text.substr(0, text.find('\n')));
  const bool whole = first.ends_with('}') || text.substr(first.size()).starts_with("\n{") ||
                     first.size() == text.size();
  return is_trace_json(preview) && !preview.has_key("events") && first.starts_with('{') &&
         first.size() > 1 && whole;
}

bool read_trace_lines(Reading& reading, Collector& collector, std::size_t most) {
  JsonParser parser;
  std::string_view line;
  while (collector.records.signals.size() < most) {
    if (!reading.next_line(line)) return false;
    reading.record([&]() -> Outcome {
      TraceFields fields;
      if (PlainLine(line).scan(fields)) {
        add_trace_event(fields, reading, collector);
        return line_used;
      }
      line = trim(line);
      if (line.empty()) return "blank";
      add_trace_event(parser.parse(line), reading, collector);
      return line_used;
    });
  }
  return true;
}

}  // namespace fleet::io::detail
