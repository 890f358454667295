#include <utility>

#include "fleet/io/fields.hpp"
#include "fleet/io/log.hpp"
#include "plain.hpp"

namespace fleet::io {
namespace {

class JsonLog : public LogWriter {
 public:
  JsonLog(const Setup& setup, Write write)
      : names_(setup.scenario.names), fields_(setup), write_(std::move(write)) {}

  void decision(const Decision& decision) override {
    (out_ << "{\"at\":").seconds(decision.at);
    for (const auto& [field, text] : fields_.of(decision)) {
      out_ << ",\"" << name_of(field) << "\":";
      if (is_number(field)) {
        out_ << text;
      } else {
        write_json_string(out_, text);
      }
    }
    if (decision.event == Event::verdict && decision.verdict) write_evidence(*decision.verdict);
    out_ << "}\n";
    if (out_.size() >= log_block) flush();
  }

  void finish(const Result& /*result*/) override { flush(); }

 private:
  // Files and lines are left to `explain`, so that the same records always give the same log.
  void write_evidence(const Verdict& verdict) {
    if (verdict.evidence.empty()) return;
    out_ << ",\"evidence\":";
    char separator = '[';
    for (const Evidence& witness : verdict.evidence) {
      (out_ << std::exchange(separator, ',') << "{\"at\":").seconds(witness.at);
      write_json_string(out_ << ",\"node\":", names_.nodes[witness.node]);
      if (witness.job != no_id) {
        write_json_string(out_ << ",\"job\":", names_.jobs[witness.job]);
      }
      out_ << '}';
    }
    out_ << ']';
  }

  void flush() {
    write_(out_.view());
    out_.cut_to(0);
  }

  const Vocabulary& names_;
  DecisionFields fields_;
  Write write_;
  TextBuffer out_;
};

}  // namespace

std::unique_ptr<LogWriter> json_log(const Setup& setup, Write write) {
  return std::make_unique<JsonLog>(setup, std::move(write));
}

}  // namespace fleet::io
