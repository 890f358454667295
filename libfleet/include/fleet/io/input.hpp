#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fleet/io/load.hpp"

namespace fleet::io {
namespace config {
struct Source;
}  // namespace config

/// A scenario, or records that merge into one run. It reads its files once, however often and with
/// whatever settings it is loaded. Copies share what was read, and any thread may use one.
/// It reads through the `files` that it was made with, and not through those of a load's options.
class Input {
 public:
  static Input scenario_file(const std::string& path, const FileSystem& files = {});
  /// `path` is where the text stands as far as errors and relative paths go.
  static Input scenario_text(const std::string& text, const std::string& path,
                             const FileSystem& files = {});
  static Input record_files(const std::vector<std::string>& paths, const FileSystem& files = {});
  static Input records(const std::string& name, Records records, const FileSystem& files = {});

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const FileSystem& files() const;
  [[nodiscard]] Setup load(const LoadOptions& options) const;
  /// The policy that `load` would give, without the cost of the scenario.
  [[nodiscard]] Policy policy(const LoadOptions& options) const;
  /// The scenario as written, with the options applied, and without its records.
  [[nodiscard]] std::string text(const LoadOptions& options) const;

 private:
  friend std::vector<Input> inputs_at(const std::vector<std::string>&, const LoadOptions&);

  explicit Input(std::shared_ptr<config::Source> source) : source_(std::move(source)) {}

  std::shared_ptr<config::Source> source_;
};

/// Each scenario among the paths, or below a folder among them, and then all the rest as one. Of
/// the options it takes `files` and `import.exclude`.
std::vector<Input> inputs_at(const std::vector<std::string>& paths,
                             const LoadOptions& options = {});

/// Once the inputs have been loaded: a sentence for each file that lies among their scenarios,
/// could hold records, and was read by none.
std::vector<std::string> unread_files(const std::vector<Input>& inputs);

}  // namespace fleet::io
