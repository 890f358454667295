#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "config/policy.hpp"
#include "fleet/io/records.hpp"

namespace fleet::io::config {

/// Keeps what one input's loads have read, so that nothing is read twice. Threads may share it.
class Memory {
 public:
  explicit Memory(FileSystem from) : files(std::move(from)) {}

  Records records(const std::vector<std::string>& paths, ImportOptions options);
  Value file(const std::string& path, const Location& named_at);
  PolicyTree policy(const Value& source);

  const FileSystem files;
  std::optional<Records> given;  ///< Stands for any records that are asked for.

 private:
  struct Reading {
    std::vector<std::string> paths;
    ImportOptions options;
    Records records;
  };

  std::mutex mutex_;
  std::vector<Reading> readings_;
  std::map<std::string, Value> documents_;
  std::map<std::string, PolicyTree> policies_;
};

}  // namespace fleet::io::config
