#include "fleet/io/report.hpp"
#include "shared_options.hpp"
#include "util/files.hpp"

namespace fleetsim {
namespace {

Exit run_detect(const Arguments& arguments) {
  const auto detection = io::detect_in_files(arguments.operands, import_options_from(arguments),
                                             detect_options_from(arguments), arguments.files);
  io::require_comparison(detection);
  // The text has the warnings in it.
  const bool jsonl = arguments.text("format") == "jsonl";
  show_notes(detection.notes, jsonl ? detection.warnings : std::vector<std::string>{});
  io::write_standard_output(jsonl ? io::detection_jsonl(detection) : io::detection_text(detection));
  if (arguments.has("report")) {
    arguments.write("report", io::detection_page(detection, study::title_of(arguments.operands)));
  }
  return Exit::done;
}

Options series_options() {
  Options options = import_options();
  std::erase_if(options, [](const Option& option) {
    return option.name == "boot-time" || option.name == "outage-length";
  });
  for (Option& option : options) {
    if (option.name == "map") option.help = "The column for at, node, gpu, job, metric or value";
  }
  return options;
}

}  // namespace

Command detect_command() {
  const Options own{
      {"group-by", "COLUMN", "Compare only machines that agree on this, such as a role", true},
      {"continuity", "D", "How long a machine must stay apart (default 4m)"},
      {"method", "robust|minder", "The default method, or the published one"},
      {"threshold", "SCORE", "The score to pass (default 6; 3 for minder)"},
      {"min-effect", "SHARE", "The least difference from the peers that counts (default 18%)"},
      {"false-alarms", "N", "Chance convictions to allow in 1,000 machine-days (default 1)"},
      {"format", "text|jsonl", "How to print the outliers"},
      report_option(),
      {"threads", "N", "How many threads to use (default: one for each core)"},
      {"instructions", "portable|avx2|avx512", "The widest instruction set to use"},
  };
  return {"detect",
          "FILE...",
          "Find the machines whose metrics leave their peers'",
          {"fleetsim detect dcgm.json --metrics power,nvlink_bandwidth",
           "fleetsim detect steps.csv --map node=worker --group-by stage --continuity 60s"},
          own + series_options(),
          run_detect};
}

}  // namespace fleetsim
