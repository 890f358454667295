// thaw FILE...: plays frozen runs with the core alone, and prints how each ends.
// With no file, prints what the detector finds in a synthetic series.
#include <cstdio>
#include <fstream>
#include <iterator>

#include "../frozen.hpp"
#include "fleet/detect/detector.hpp"
#include "fleet/kernel/draw.hpp"
#include "fleet/run/run.hpp"

namespace {

using namespace fleet;

void play(const char* path) {
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  testing::Carrier<detail::Reader> carry{detail::Reader(bytes)};
  Scenario scenario;
  Policy policy;
  carry(scenario);
  carry(policy);
  carry.archive.expect_end();
  std::puts(testing::exact_text(run(scenario, policy).summary).c_str());
}

void watch_slow_peer(DetectMethod method) {
  constexpr std::size_t peers = 67;  // No multiple of any vector's width.
  Detector detector(peers, {.method = method, .continuity = minute}, {.high = 200});
  std::vector<float> samples(peers);
  for (Time at = 0; at < 10 * minute; at += second) {
    for (std::size_t peer = 0; peer < peers; ++peer) {
      const double level = peer == 41 && at > 3 * minute ? 55 : 100;
      const double noise = detail::Draw(1, "noise").of(at).of(peer).exponential();
      samples[peer] = static_cast<float>(level + 3 * noise);
    }
    for (const Finding& found : detector.push(at, samples)) {
      std::printf("%s peer %u at %a: %a %a %a\n", name_of(method).data(), found.peer,
                  in_seconds(found.at), found.score, found.value, found.peers_value);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  for (int index = 1; index < argc; ++index) play(argv[index]);
  if (argc > 1) return 0;
  watch_slow_peer(DetectMethod::robust);
  watch_slow_peer(DetectMethod::minder);
}
