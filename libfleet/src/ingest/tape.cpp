#include "ingest/tape.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <utility>

#include "fleet/io/error.hpp"
#include "util/scalars.hpp"

namespace fleet::io {
namespace {

constexpr std::size_t block_words = 32768;

/// -1 if none can be made.
int nameless_file() {
  std::error_code no_folder;
  std::string path = std::filesystem::temp_directory_path(no_folder) / "fleetsim-XXXXXX";
  const int file = no_folder ? -1 : ::mkostemp(path.data(), O_CLOEXEC);
  if (file >= 0) ::unlink(path.c_str());
  return file;
}

}  // namespace

Tape::~Tape() {
  if (file_ >= 0) ::close(file_);
}

[[gnu::noinline]] void Tape::add_whole(const Signal& signal) {
  if (size == 0) first = last = signal;
  sorted = sorted && signal.at >= last.at;
  if (signal.kind == SignalKind::outage) {
    outages.try_emplace(signal.name, Outages{signal}).first->second.begun += signal.clears ? 0 : 1;
  }
  words_[used_] = whole;
  std::memcpy(&words_[used_ + 1], &signal, sizeof signal);
  used_ += longest_entry;
}

[[gnu::noinline]] void Tape::make_room() {
  if (used_ > 0 && !save_block()) unsaved_.emplace_back(words_.data(), words_.data() + used_);
  words_.resize(block_words);
  used_ = 0;
}

bool Tape::save_block() {
  if (!unsaved_.empty()) return false;
  if (file_ < 0) file_ = nameless_file();
  const std::size_t bytes = used_ * sizeof whole;
  if (file_ < 0 || ::write(file_, words_.data(), bytes) != static_cast<ssize_t>(bytes))
    return false;
  saved_.push_back(used_);
  return true;
}

bool Tape::load_block() {
  const std::size_t block = blocks_played_;
  if (block == saved_.size() + unsaved_.size()) return false;
  if (block < saved_.size()) {
    used_ = saved_[block];
    const std::size_t bytes = used_ * sizeof whole;
    if (block == 0) ::lseek(file_, 0, SEEK_SET);
    if (::read(file_, words_.data(), bytes) != static_cast<ssize_t>(bytes)) {
      throw Error("cannot read back the temporary copy of the trace");
    }
  } else {
    const std::vector<std::uint32_t> held = std::move(unsaved_[block - saved_.size()]);
    std::copy(held.begin(), held.end(), words_.begin());
    used_ = held.size();
  }
  ++blocks_played_;
  words_played_ = 0;
  return true;
}

std::size_t Tape::play(std::span<Signal> batch, const Placing& placing) {
  static_assert(most_nodes <= 1U << kind_shift);
  if (!std::exchange(playing_, true)) {
    if (used_ > 0) unsaved_.emplace_back(words_.data(), words_.data() + used_);
    words_.resize(block_words);
    used_ = 0;
  }
  if (words_played_ == used_ && !load_block()) return 0;
  const std::uint32_t* next = &words_[words_played_];
  const std::uint32_t* const end = words_.data() + used_;
  const NameId file = placing.ids.words[first.file];
  Time at = played_at_;
  std::uint32_t line = played_line_;
  std::size_t count = 0;
  for (; count < batch.size() && next != end; ++count) {
    Signal& signal = batch[count];
    const std::uint32_t head = *next++;
    if (head == whole) {
      std::memcpy(static_cast<void*>(&signal), next, sizeof signal);
      next += longest_entry - 1;
      placing.apply(signal);
      at = signal.at;
      line = signal.line;
      continue;
    }
    signal = {.at = at += next[0],
              .node = placing.ids.nodes[head & ((1U << kind_shift) - 1)],
              .job = placing.ids.jobs[next[1]],
              .file = file,
              .line = ++line,
              .kind = static_cast<SignalKind>(head >> kind_shift & 15U),
              .clears = (head >> clears_shift & 1U) != 0};
    next += 2;
    if (head >> fields_shift == 0) continue;
    each_field(signal, [&](unsigned bit, std::uint32_t& field, std::uint32_t absent) {
      if ((head >> bit & 1U) != 0) field = absent == no_id ? placing.ids.words[*next++] : *next++;
    });
  }
  words_played_ = static_cast<std::size_t>(next - words_.data());
  played_at_ = at;
  played_line_ = line;
  return count;
}

}  // namespace fleet::io
