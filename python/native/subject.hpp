#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "command.hpp"
#include "fleet/io/detect.hpp"
#include "fleet/io/log.hpp"
#include "fleet/study/work.hpp"

// What the Python package asks of the library. Everything crosses as text, and nothing here knows
// of Python, so it all runs without the GIL.
namespace fleetsim::python {

using Words = std::vector<std::string>;

/// Lets another thread follow one call, and cancel it.
class Watch : public fleet::Sink {
 public:
  void progress(fleet::Time /*now*/) override {
    if (cancelled) throw fleet::study::Cancelled();
  }
  fleet::study::Work work(const Arguments& arguments);

  std::atomic<bool> cancelled = false;
  std::atomic<std::size_t> done = 0;
  std::atomic<std::size_t> total = 0;
};

struct Question {
  std::string name;
  Words given;
  Watch& watch;

  [[noreturn]] void refuse() const;
};

/// What one command line has loaded or found.
class Subject {
 public:
  virtual ~Subject() = default;
  virtual std::string answer(const Question& question) = 0;
};

struct Grids {
  std::vector<fleet::io::MetricGrid> all;
  bool absolute = false;
};

std::unique_ptr<Subject> open_run(const Arguments& arguments, bool records, Watch& watch);
std::unique_ptr<Subject> open_check(const Arguments& arguments);
/// Searches the grids if there are any, and otherwise the operands.
std::unique_ptr<Subject> open_detect(const Arguments& arguments, const Grids& grids);
std::unique_ptr<Subject> open_compare(const Arguments& arguments, Watch& watch);
std::unique_ptr<Subject> open_sweep(const Arguments& arguments);
std::unique_ptr<Subject> open_explore(const Arguments& arguments);

/// Reads `words` as the command does.
std::unique_ptr<Subject> open_subject(const std::string& command, const Words& words,
                                      const fleet::io::FileSystem& files, const Grids& grids,
                                      Watch& watch);

/// Runs `setup`, and returns its log as JSON Lines or for people.
std::string log_of(const fleet::io::Setup& setup, bool json, Watch& watch);
fleet::io::Write append_to(std::string& text);

/// Of items that are JSON already.
std::string json_list(const Words& items);
std::string json_texts(const Words& texts);

}  // namespace fleetsim::python
