#include "ingest/signal_stream.hpp"

#include <map>
#include <memory>
#include <queue>

namespace fleet::io {
namespace {

/// A k-way merge, which holds one batch of each input that has begun and has not ended.
class StreamMerge {
 public:
  explicit StreamMerge(std::vector<MergeInput> inputs)
      : inputs_(std::make_shared<const std::vector<MergeInput>>(std::move(inputs))) {
    for (const MergeInput& input : *inputs_) heads_.emplace(input.from, heads_.size());
  }

  bool operator()(SignalStream::Batch& out) {
    out.swap(spare_);
    out.clear();
    bool full = false;
    const auto fits = [&](Time at) { return !full || at == out.back().at; };
    while (!heads_.empty() && fits(heads_.top().first)) {
      const std::size_t input = heads_.top().second;
      heads_.pop();
      const Head rival = heads_.empty() ? Head{never, 0} : heads_.top();
      Cursor& cursor = open_.try_emplace(input, (*inputs_)[input].signals).first->second;
      SignalStream::Batch& batch = cursor.batch;
      if (batch.empty()) {
        if (!cursor.rest.read(spare_)) {
          open_.erase(input);
          continue;
        }
        batch.swap(spare_);
      }
      const Time last = input < rival.second ? rival.first : rival.first - 1;
      if (out.empty() && cursor.next == 0 && batch.back().at <= last) out.swap(batch);
      for (; cursor.next < batch.size(); ++cursor.next) {
        if (batch[cursor.next].at > last || !fits(batch[cursor.next].at)) break;
        out.push_back(batch[cursor.next]);
      }
      if (cursor.next == batch.size()) {
        batch.clear();
        cursor.next = 0;
        full = true;
      }
      heads_.emplace(batch.empty() ? out.back().at : batch[cursor.next].at, input);
    }
    return !out.empty();
  }

 private:
  using Head = std::pair<Time, std::size_t>;  ///< The earliest that an input can go on, and which.

  struct Cursor {
    explicit Cursor(const SignalStream& signals) : rest(signals) {}

    SignalStream rest;
    SignalStream::Batch batch;
    std::size_t next = 0;
  };

  std::shared_ptr<const std::vector<MergeInput>> inputs_;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads_;
  std::map<std::size_t, Cursor> open_;
  SignalStream::Batch
      spare_;  ///< The last one given out, which is cheaper to refill than a new one.
};

}  // namespace

SignalStream::SignalStream(std::vector<Signal> signals) {
  sort_by_time(signals);
  const auto all = std::make_shared<const Batch>(std::move(signals));
  read_ = [all, next = all->begin()](Batch& batch) mutable {
    const auto first = next;
    next += std::min<std::ptrdiff_t>(batch_size, all->end() - next);
    batch.assign(first, next);
    return !batch.empty();
  };
}

Time SignalStream::first_time() const {
  Batch batch;
  return SignalStream(*this).read(batch) ? batch[0].at : never;
}

std::vector<Signal> SignalStream::collect(const Names& words, std::size_t expected) const {
  std::vector<Signal> all;
  all.reserve(std::min(expected, most_held_signals));
  each([&](const Signal& signal) {
    if (all.size() == most_held_signals) {
      throw Error({std::string(words[signal.file]), signal.line}, too_many_signals);
    }
    all.push_back(signal);
  });
  return all;
}

SignalStream merge_streams(std::vector<MergeInput> inputs) {
  return SignalStream(StreamMerge(std::move(inputs)));
}

}  // namespace fleet::io
