#pragma once

#include <map>
#include <mutex>
#include <set>

#include "fleet/io/input.hpp"

namespace fleet::study {

/// Runs one input under many settings and seeds, as a sweep or an optimiser does. Its files are
/// read once, at their first use. Any thread may call it. Bad input throws `io::Error`.
class Evaluator {
 public:
  /// Each is "KEY=VALUE". They apply after the options' own `sets`.
  using Settings = std::vector<std::string>;

  struct Resolved {
    std::shared_ptr<const io::Setup> setup;  ///< Shared between policies, so its own is not used.
    std::shared_ptr<const Policy> policy;

    [[nodiscard]] Result run(const RunOptions& options) const;
  };

  /// It caches scenarios of about `cache_size` signals, jobs and nodes in all, at 100 bytes each.
  explicit Evaluator(io::Input input, io::LoadOptions options = {},
                     std::size_t cache_size = 1'000'000)
      : input_(std::move(input)), options_(std::move(options)), cache_size_(cache_size) {}

  /// The figures of one run; by default, on the input's own seed. Throws `std::logic_error` if the
  /// run broke one of the engine's invariants.
  Summary evaluate(const Settings& settings, std::optional<std::uint64_t> seed = {},
                   std::vector<Sink*> sinks = {});
  /// Cached, so that further seeds cost only their runs.
  Resolved resolve(const Settings& settings);
  /// Of all the settings so far.
  std::set<std::string> warnings();

 private:
  [[nodiscard]] io::LoadOptions options_with(const Settings& settings) const;
  std::shared_ptr<const Policy> policy_for(const Settings& settings);
  std::shared_ptr<const io::Setup> setup_for(const Settings& settings, const Policy& policy);

  io::Input input_;
  io::LoadOptions options_;
  std::size_t cache_size_;
  std::mutex mutex_;
  std::map<Settings, std::shared_ptr<const Policy>> policies_;
  std::map<Settings, std::shared_ptr<const io::Setup>> setups_;
  std::size_t cached_ = 0;
  std::set<std::string> warnings_;
};

}  // namespace fleet::study
