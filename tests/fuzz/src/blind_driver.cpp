// Stands in for libFuzzer in an ordinary build: it plays the corpus, then mutates it by seeded
// draws, with no feedback from coverage. It takes libFuzzer's files, -seed_inputs, -runs, -seed
// and -artifact_prefix.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "fleet/kernel/draw.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv);
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace {

using fleet::detail::Draw;

constexpr unsigned seconds_for_one_input = 20;
constexpr std::array<std::string_view, 16> awkward_words{
    "0",       "-1",  "4294967296", "9223372036854775807",
    "1e308",   "nan", "never",      "0s",
    "365000d", "",    "\"",         "\n",
    "[",       "{",   "\xff",       ","};

std::string current_input;
std::string finding_path;

extern "C" void keep_finding(int signal) {
  const int file = ::open(finding_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  const bool kept = ::write(file, current_input.data(), current_input.size()) >= 0;
  ::_exit(kept ? 128 + signal : 1);
}

void play(std::string input) {
  current_input = std::move(input);
  ::alarm(seconds_for_one_input);
  LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(current_input.data()),
                         current_input.size());
}

/// A word, or else a few bytes, at a drawn place.
std::pair<std::size_t, std::size_t> piece_of(const std::string& text, Draw draw) {
  constexpr std::string_view gaps = " \n,:{}[]\"|=";
  const std::size_t at = draw.below(text.size() + 1);
  if (draw.of("bytes").chance(0.3)) return {at, draw.of("length").below(24)};
  const std::size_t start = text.find_last_of(gaps, at) + 1;
  return {start, text.find_first_of(gaps, start) - start};
}

void mutate(std::string& text, const std::string& donor, Draw draw) {
  const auto [at, length] = piece_of(text, draw.of("here"));
  const auto [from, taken] = piece_of(donor, draw.of("there"));
  switch (draw.below(4)) {
    case 0:
      text.replace(at, 1, 1, static_cast<char>(draw.of("byte").bits()));
      break;
    case 1:
      text.replace(at, length, awkward_words[draw.of("word").below(awkward_words.size())]);
      break;
    case 2:
      text.replace(at, length, donor, from, taken);
      break;
    default:
      text.insert(at, donor, from, taken);
  }
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that is a finding.
  namespace io = fleet::io;
  LLVMFuzzerInitialize(&argc, &argv);
  std::map<std::string, std::string> flags{{"-runs", "0"}, {"-seed", "1"}};
  std::vector<std::string> corpus;
  for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
    if (word.starts_with('-')) {
      flags[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    } else {
      corpus.push_back(io::read_file(word));
    }
  }
  for (const std::string_view path : io::split(flags["-seed_inputs"], ',')) {
    if (!path.empty()) corpus.push_back(io::read_file(std::string(path)));
  }
  if (corpus.empty()) return 2;
  finding_path = flags["-artifact_prefix"] + "crash";
  for (const int fatal : {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV}) {
    static_cast<void>(std::signal(fatal, keep_finding));
  }

  for (const std::string& input : corpus) play(input);
  const Draw seed(std::stoull(flags["-seed"]), "fuzz");
  const std::uint64_t runs = std::stoull(flags["-runs"]);
  for (std::uint64_t run = 0; run < runs; ++run) {
    const Draw draw = seed.of(run);
    std::string input = corpus[draw.below(corpus.size())];
    for (std::uint64_t left = 1 + draw.of("edits").below(3); left > 0; --left) {
      mutate(input, corpus[draw.of(left).of("donor").below(corpus.size())], draw.of(left));
    }
    play(std::move(input));
  }
  fmt::print(stderr, "Done {} runs\n", corpus.size() + runs);
}
