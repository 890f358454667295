#include "fleet/io/trace_stream.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <future>

#include "trace_lines.hpp"

namespace fleet::io {
namespace detail {
namespace {

/// Turns the ids of the parser's own vocabulary into the caller's.
class Renaming {
 public:
  void catch_up(const Names& from, Names& to) {
    while (ids_.size() < from.size()) {
      const auto id = static_cast<Id>(ids_.size());
      ids_.push_back(to.intern(from[id]));
    }
  }
  void apply(Id& id) const { id = id == no_id ? no_id : ids_[id]; }

 private:
  std::vector<Id> ids_;
};

class ReadAheadStream final : public TraceStream {
 public:
  ReadAheadStream(const std::string& path, Vocabulary& names, ImportOptions options)
      : names_(names), options_(std::move(options)), reading_(Input(path), options_) {
    collector_.begin_file(reading_);
  }

  [[nodiscard]] bool is_trace() const { return is_trace_lines(Preview(reading_)); }

  void read_ahead() {
    constexpr std::size_t batch_size = 16384;
    collector_.records.signals.clear();
    // Where no thread can be started, the batch is read when it is asked for.
    ahead_ = std::async(std::launch::async | std::launch::deferred,
                        [this] { return lines_.read(batch_size); });
  }

  std::span<Signal> next() override {
    if (!ahead_.valid()) return {};
    const bool more = ahead_.get();
    Records& parsed = collector_.records;
    absolute_ = parsed.absolute;
    nodes_.catch_up(parsed.names.nodes, names_.nodes);
    jobs_.catch_up(parsed.names.jobs, names_.jobs);
    words_.catch_up(parsed.names.words, names_.words);
    batch_.swap(parsed.signals);
    if (more) read_ahead();
    for (Signal& signal : batch_) adopt(signal);
    return batch_;
  }

  [[nodiscard]] bool absolute() const override { return absolute_; }

  [[nodiscard]] std::vector<std::string> notes() const override {
    if (ahead_.valid()) return {};
    return {fmt::format("{} (trace): {}", reading_.input.name(), reading_.tally.text())};
  }

 private:
  void adopt(Signal& signal) {
    if (signal.at < latest_) {
      throw UnsortedTrace({reading_.input.name(), signal.line},
                          "it is earlier than the line before");
    }
    latest_ = signal.at;
    nodes_.apply(signal.node);
    jobs_.apply(signal.job);
    words_.apply(signal.gpu);
    words_.apply(signal.name);
    words_.apply(signal.detail);
    words_.apply(signal.source);
    words_.apply(signal.file);
  }

  // The caller's side, on cache lines of its own.
  Vocabulary& names_;
  Renaming nodes_;
  Renaming jobs_;
  Renaming words_;
  std::vector<Signal> batch_;
  Time latest_ = 0;
  bool absolute_ = false;

  alignas(128) ImportOptions options_;
  Reading reading_;
  Collector collector_;
  TraceLines lines_{reading_, collector_};
  std::future<bool> ahead_;  ///< Last, so that it is waited for before the rest is destroyed.
};

}  // namespace
}  // namespace detail

std::unique_ptr<TraceStream> TraceStream::open(const std::string& path, Vocabulary& names,
                                               const ImportOptions& options) {
  struct stat status {};
  if (path == "-" || ::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return nullptr;
  auto stream = std::make_unique<detail::ReadAheadStream>(path, names, options);
  if (!stream->is_trace()) return nullptr;
  stream->read_ahead();
  return stream;
}

}  // namespace fleet::io
