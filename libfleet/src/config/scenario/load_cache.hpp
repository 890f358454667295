#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "config/policy.hpp"
#include "ingest/signal_stream.hpp"

namespace fleet::io::config {

/// Keeps what one input's loads have read, so that nothing is read twice. Threads may share it.
class LoadCache {
 public:
  explicit LoadCache(FileSystem from) : files(std::move(from)) {}

  std::shared_ptr<const RecordStream> records(const std::vector<std::string>& paths,
                                              ImportOptions options);
  Value file(const std::string& path, const Location& named_at);
  PolicyTree policy(const Value& source);

  const FileSystem files;
  bool in_memory = false;  ///< Keeps no spill file open, since a study may have many inputs.
  std::shared_ptr<const RecordStream> given;  ///< Stands for any records that are asked for.

 private:
  struct Entry {
    std::vector<std::string> paths;
    ImportOptions options;
    std::shared_ptr<const RecordStream> records;
  };

  std::mutex mutex_;
  std::vector<Entry> records_;
  std::map<std::string, Value> documents_;
  std::map<std::string, PolicyTree> policies_;
};

}  // namespace fleet::io::config
