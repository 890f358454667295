#include "ingest/spill_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <tuple>

#include "util/scalars.hpp"

namespace fleet::io {
namespace {

// An entry is a head, the time since the entry before, the job, and the rarer fields that the head
// says it has. Or it is the head `unpacked`, and a `Signal` as it lies in memory.
using Packed = std::vector<std::uint32_t>;
constexpr unsigned kind_shift = 20;
constexpr unsigned clears_shift = 24;
constexpr unsigned fields_shift = 25;
constexpr std::uint32_t unpacked = UINT32_MAX;
constexpr std::size_t signal_words = sizeof(Signal) / sizeof unpacked;
static_assert(most_nodes <= 1U << kind_shift);

/// Calls `visit` with each rarer field's bit, the field, and its value when it is absent.
void each_rare_field(auto& signal, const Signal& before, const auto& visit) {
  visit(fields_shift, signal.code, 0);
  visit(fields_shift + 1, signal.gpu, no_id);
  visit(fields_shift + 2, signal.name, no_id);
  visit(fields_shift + 3, signal.detail, no_id);
  visit(fields_shift + 4, signal.source, no_id);
  visit(fields_shift + 5, signal.file, before.file);
  visit(fields_shift + 6, signal.line, before.line + 1);
}

Packed pack(std::span<const Signal> signals) {
  const auto words = std::make_unique_for_overwrite<std::uint32_t[]>(  // NOLINT(*-c-arrays)
      signals.size() * (1 + signal_words));
  std::uint32_t* next = words.get();
  for (const Signal& signal : signals) {
    std::uint32_t& head = *next++;
    if (&signal == signals.data() || signal.at - (&signal)[-1].at > UINT32_MAX ||
        signal.until != never || signal.fatal != Fatal::unsaid || signal.action != 0 ||
        signal.outage || signal.onset != Onset::sudden ||
        std::bit_cast<std::uint64_t>(signal.value) != 0) {
      head = unpacked;
      std::memcpy(std::exchange(next, next + signal_words), &signal, sizeof signal);
      continue;
    }
    const Signal& before = (&signal)[-1];
    std::uint32_t bits = signal.node | static_cast<std::uint32_t>(signal.kind) << kind_shift |
                         static_cast<std::uint32_t>(signal.clears) << clears_shift;
    *next++ = static_cast<std::uint32_t>(signal.at - before.at);
    *next++ = signal.job;
    each_rare_field(signal, before, [&](unsigned bit, std::uint32_t field, std::uint32_t absent) {
      if (field == absent) return;
      *next++ = field;
      bits |= 1U << bit;
    });
    head = bits;
  }
  return {words.get(), next};
}

/// Fills the batch with the signals that follow `last`, and returns where their entries end.
const std::uint32_t* unpack(const std::uint32_t* next, const Signal& last,
                            std::span<Signal> batch) {
  Time at = last.at;
  std::uint32_t line = last.line;
  NameId file = last.file;
  for (Signal& signal : batch) {
    const std::uint32_t head = *next++;
    if (head == unpacked) {
      std::memcpy(static_cast<void*>(&signal), next, sizeof signal);
      next += signal_words;
    } else {
      signal = {.at = at += next[0],
                .node = head & ((1U << kind_shift) - 1),
                .job = next[1],
                .file = file,
                .line = ++line,
                .kind = static_cast<SignalKind>(head >> kind_shift & 15U),
                .clears = (head >> clears_shift & 1U) != 0};
      next += 2;
      if (head >> fields_shift == 0) continue;
      each_rare_field(signal, last, [&](unsigned bit, std::uint32_t& field, std::uint32_t) {
        if ((head >> bit & 1U) != 0) field = *next++;
      });
    }
    std::tie(at, line, file) = std::tie(signal.at, signal.line, signal.file);
  }
  return next;
}

/// -1 if none can be made.
int nameless_file() {
  std::error_code no_folder;
  std::string path = std::filesystem::temp_directory_path(no_folder) / "fleetsim-XXXXXX";
  const int file = no_folder ? -1 : ::mkostemp(path.data(), O_CLOEXEC);
  if (file >= 0) ::unlink(path.c_str());
  return file;
}

}  // namespace

SpillFile::~SpillFile() {
  if (file_ >= 0) ::close(file_);
}

SignalStream SpillFile::write(std::span<const Signal> block) {
  constexpr std::int64_t held_bytes = 128 << 10;
  Packed words = pack(block);
  const std::size_t bytes = words.size() * sizeof unpacked;
  const std::int64_t offset = std::exchange(size_, size_ + static_cast<std::int64_t>(bytes));
  if (file_ < 0 && size_ > held_bytes) file_ = nameless_file();
  if (file_ >= 0 && ::pwrite(file_, words.data(), bytes, offset) == static_cast<ssize_t>(bytes)) {
    words = Packed();
  }
  return SignalStream([self = shared_from_this(), words = std::move(words), bytes, offset,
                       left = block.size(), read = std::ptrdiff_t{0},
                       last = Signal{}](SignalStream::Batch& batch) mutable {
    if (left == 0) return false;
    if (words.empty()) {
      words.resize(bytes / sizeof unpacked);
      if (::pread(self->file_, words.data(), bytes, offset) != static_cast<ssize_t>(bytes)) {
        throw Error("cannot read back the temporary copy of the records");
      }
    }
    batch.resize(std::min(left, SignalStream::batch_size));
    read = unpack(words.data() + read, last, batch) - words.data();
    last = batch.back();
    left -= batch.size();
    return true;
  });
}

}  // namespace fleet::io
