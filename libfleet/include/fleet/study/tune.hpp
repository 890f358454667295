#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fleet/io/input.hpp"
#include "fleet/study/comparison.hpp"
#include "fleet/study/work.hpp"

// Searches for the fewest edits that make a policy better. Its text is not escaped.
namespace fleet::study {

/// Some runs of a search. Any `TuneWorker` of the same inputs and options can play it.
struct TuneTask {
  enum class Kind : std::uint8_t { sample, supposition, storms };

  Kind kind = Kind::sample;
  /// The edits of each: "PATH=VALUE", or a map to merge over the policy.
  std::vector<std::vector<std::string>> candidates;
  std::uint32_t input = 0;
  std::uint32_t nth = 0;  ///< The period and the seed; or the first storm.
  /// Which supposition, of those that bear on the first two candidates; or how many storms.
  std::uint32_t which = 0;
  Duration duration = 0;  ///< Of each run.
};

struct TuneAnswer {
  std::vector<Summary> figures;         ///< By candidate.
  std::vector<std::string> violations;  ///< What the storms broke: "PROPERTY: CAUSE".
};

struct TuneOptions {
  io::LoadOptions load;           ///< Its `policy`, with its `sets`, is the one to tune.
  std::vector<std::string> vary;  ///< "PATH=A,B,C", or "PATH" for half and twice its value.
  std::vector<std::string> keep;  ///< Paths or globs that no edit may touch.
  std::vector<Gate> gates;
  std::vector<std::string> waived;     ///< Globs for assumptions that a gain may rest on.
  std::optional<Figure> judged_by;     ///< By default, as in a comparison.
  std::optional<std::uint32_t> seeds;  ///< Of the final comparison.
  std::uint32_t storms = 10'000;       ///< That each edit must come through.
  std::optional<double> time_limit_s;  ///< Of the search. The final comparison comes on top.
  Work work;
  /// Answers the tasks in their order, in place of the threads of `work`.
  std::function<std::vector<TuneAnswer>(std::span<const TuneTask>)> executor;
};

struct TunedEdit {
  enum class Place : std::uint8_t {
    policy,  ///< In fleetsim's own language.
    native,  ///< A setting of another controller's file.
    world,   ///< No policy file can hold it.
  };

  std::string key;      ///< For `--keep`.
  std::string words;    ///< "Raise the budget from 2 to 2%"
  std::string setting;  ///< "PATH=VALUE", unless the place is the policy.
  Place place = Place::policy;
  double gain = 0;  ///< On top of the edits before it, so that all add up to the whole.
};

inline constexpr std::array<std::string_view, 3> place_names{"policy", "native", "world"};
constexpr const auto& spellings(TunedEdit::Place /*tag*/) { return place_names; }

/// An edit that gained in the search, and is not recommended.
struct Rejection {
  enum class Reason : std::uint8_t { gate, side_effect, assumption, violation, unconfirmed };

  std::string key;
  std::string words;
  double gain = 0;  ///< In the search, so it may be too high.
  Reason reason = Reason::gate;
  std::string why;
};

inline constexpr std::array<std::string_view, 5> rejection_names{
    "gate", "side-effect", "assumption", "violation", "unconfirmed"};
constexpr const auto& spellings(Rejection::Reason /*tag*/) { return rejection_names; }

/// A gain is a change for the better in the comparison's `judged_by`.
struct Tuning {
  std::string policy;            ///< The original's name.
  bool native = false;           ///< It is, or extends, another controller's file.
  std::vector<TunedEdit> edits;  ///< None: keep the policy.
  std::vector<Rejection> rejected;
  /// The original and the best that the search found, on periods and seeds that it never saw.
  Comparison comparison;
  std::vector<std::string> failures;  ///< The gates that even the recommended policy fails.
  std::vector<std::string> tried;     ///< Each edit, in words.
  std::size_t runs = 0;
  std::uint32_t storms = 0;
  bool timed_out = false;
  std::string extends;  ///< A preset or a path; empty if `body` spells the policy out.
  std::string body;     ///< The YAML that follows it.

  [[nodiscard]] double gain() const;
  /// 95%; empty without chance.
  [[nodiscard]] std::optional<Interval> gain_interval() const;
};

/// Throws `io::Error` on bad input, and `Cancelled`.
Tuning tune(const std::vector<io::Input>& inputs, const TuneOptions& options);

class Trials;

/// Plays the tasks of a search that runs elsewhere. Any thread may call it.
class TuneWorker {
 public:
  TuneWorker(const std::vector<io::Input>& inputs, const TuneOptions& options);
  /// `stop` may end it by an exception.
  TuneAnswer play(const TuneTask& task, Sink& stop) const;

 private:
  std::shared_ptr<Trials> trials_;
};

/// The recommended policy, for a file at `path`.
std::string tuned_policy(const Tuning& tuning, const std::string& path);
/// Throws if that would replace anything but an earlier file of its kind, unedited.
void require_replaceable(const std::string& path, const io::Location& named_at);
/// Likewise, before any long work, and also unless the file can be written.
void declare_tuned_policy(const std::string& path, const io::FileSystem& files);

/// The answer, in a sentence or two.
std::string verdict_text(const Tuning& tuning);
/// What a reader must know beside it.
std::vector<std::string> caveats(const Tuning& tuning);
/// At most 30 lines. `out` is where the policy was written, if anywhere.
std::string tuning_text(const Tuning& tuning, const std::string& out, bool colour = false);
std::string tuning_markdown(const Tuning& tuning, const std::string& out);
std::string tuning_json(const Tuning& tuning, const std::string& out);
/// One HTML page that needs no other file and no network.
std::string tuning_page(const Tuning& tuning);

}  // namespace fleet::study
