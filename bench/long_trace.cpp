#include "long_trace.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <chrono>
#include <iterator>
#include <string>

#include "fleet/kernel/draw.hpp"
#include "util/files.hpp"

namespace fleet::bench {

using detail::Draw;

void print_long_trace(std::uint64_t nodes, std::uint64_t signals, std::uint64_t days) {
  const Draw luck(1, "long trace");
  std::string text;
  for (std::uint64_t index = 0; index < signals; ++index) {
    const Draw draw = luck.of(index);
    const auto out = std::back_inserter(text);
    fmt::format_to(out, R"({{"at":{},"node":"gpu-{:05}","kind":)", index * days * 86'400 / signals,
                   draw.of("node").below(nodes));
    if (const std::uint64_t kind = draw.of("kind").below(100); kind < 60) {
      fmt::format_to(out, R"("app_fault","job":"job-{}")", draw.of("job").below(20'000));
    } else {
      text += kind < 98 ? "\"link_flap\"" : kind == 98 ? "\"memory_ecc\"" : "\"off_bus\"";
    }
    text += "}\n";
    if (text.size() < 65'536 && index + 1 < signals) continue;
    io::write_standard_output(text);
    text.clear();
  }
}

void print_simdjson_time(const char* path) {
  const simdjson::padded_string text = simdjson::padded_string::load(path);
  simdjson::dom::parser parser;
  std::uint64_t lines = 0;
  const auto start = std::chrono::steady_clock::now();
  simdjson::dom::document_stream documents = parser.parse_many(text);
  for (const auto document : documents) lines += document.error() == simdjson::SUCCESS ? 1 : 0;
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  fmt::print("{} {}\n", lines, taken.count());
}

}  // namespace fleet::bench
