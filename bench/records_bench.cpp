// Reading speed, on synthetic text.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "fleet/io/records.hpp"
#include "util/files.hpp"

namespace {

constexpr int record_lines = 1'000'000;

class RecordFile {
 public:
  explicit RecordFile(const std::string& content) { fleet::io::write_file(path_, content); }
  RecordFile(const RecordFile&) = delete;
  RecordFile& operator=(const RecordFile&) = delete;
  ~RecordFile() { ::unlink(path_.c_str()); }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_ =
      std::filesystem::temp_directory_path() / fmt::format("fleetsim-records-{}", ::getpid());
};

/// A thousand hosts; half the lines are the kernel's, and one in a thousand is an Xid.
std::string synthetic_syslog() {
  constexpr std::array<std::string_view, 4> chatter{
      "systemd[1]: Started Session 4812 of User batch.",
      "kernel: [108760.301877] nfs: server store-01 not responding, still trying",
      "slurmd[2210]: task/affinity: batch_bind: job 5101 CPU input mask for node: 0xFFFFFFFF",
      "kernel: [108761.004211] IPv6: ADDRCONF(NETDEV_CHANGE): veth41c07aa: link becomes ready"};
  std::string text;
  for (int line = 0; line < record_lines; ++line) {
    const int at = line / 12;
    text += fmt::format(
        "Mar  4 {:02}:{:02}:{:02} gpu-{:04} {}\n", at / 3600, at / 60 % 60, at % 60, line % 997,
        line % 1000 == 0 ? "kernel: NVRM: Xid (PCI:0000:1b:00): 43, pid=7, name=fit, Ch 8"
                         : chatter[line % chatter.size()]);
  }
  return text;
}

void read_syslog(benchmark::State& state) {
  const std::string text = synthetic_syslog();
  const RecordFile file(text);
  for ([[maybe_unused]] const auto iteration : state) {
    if (fleet::io::read_records({file.path()}, {.year = 2025}).signals.size() !=
        record_lines / 1000) {
      state.SkipWithError("signals are missing");
    }
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(text.size()));
}

BENCHMARK(read_syslog)->Unit(benchmark::kMillisecond);

}  // namespace
