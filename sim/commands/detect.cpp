#include "fleet/io/detect.hpp"

#include <algorithm>

#include "command.hpp"
#include "command_options.hpp"
#include "fleet/io/report.hpp"
#include "import_options.hpp"
#include "report_option.hpp"
#include "util/files.hpp"
#include "util/scalars.hpp"
#include "util/text.hpp"

namespace fleetsim {
namespace {

/// A number that is not negative. A share may be written "18%" or "0.18".
std::optional<double> amount_option(const Arguments& arguments, const std::string& option,
                                    bool is_share) {
  if (!arguments.has(option)) return std::nullopt;
  const std::string text = arguments.text(option);
  const bool percent = is_share && text.ends_with('%');
  const auto number = fleet::io::parse_number(text.substr(0, text.size() - (percent ? 1 : 0)));
  if (!number || *number < 0 || (is_share && !percent && *number > 1)) {
    throw fleet::io::Error(
        {"--" + option},
        "'" + text + "' is not " + (is_share ? "a share such as 18%" : "a number such as 5"));
  }
  return percent ? *number / 100 : *number;
}

Exit run_detect(const Arguments& arguments) {
  const auto detection =
      fleet::io::detect_in_files(arguments.operands, import_options_from(arguments),
                                 detect_options_from(arguments), arguments.files);
  fleet::io::require_comparison(detection);
  show_notes(detection.notes, detection.warnings);
  fleet::io::write_standard_output(arguments.text("format") == "jsonl"
                                       ? fleet::io::detection_jsonl(detection)
                                       : fleet::io::detection_text(detection));
  if (arguments.has("report")) {
    write_report(arguments, fleet::io::detection_page(detection, operands_title(arguments)));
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

fleet::io::DetectOptions detect_options_from(const Arguments& arguments) {
  fleet::io::DetectOptions options;
  fleet::DetectorSettings& settings = options.settings;
  settings.method =
      fleet::enum_named<fleet::DetectMethod>(arguments.text("method")).value_or(settings.method);
  settings.widest = fleet::enum_named<fleet::InstructionSet>(arguments.text("instructions"))
                        .value_or(settings.widest);
  if (arguments.has("continuity")) {
    settings.continuity = fleet::io::parse_duration(arguments.text("continuity"), {"--continuity"});
  }
  settings.threshold = amount_option(arguments, "threshold", false);
  if (arguments.has("min-effect") && settings.method == fleet::DetectMethod::minder) {
    throw fleet::io::Error({"--min-effect"}, "the minder method has no floor on the effect");
  }
  settings.min_effect = amount_option(arguments, "min-effect", true).value_or(settings.min_effect);
  settings.false_alarms =
      amount_option(arguments, "false-alarms", false).value_or(settings.false_alarms);
  options.threads = static_cast<unsigned>(arguments.integer("threads", 1, 1024).value_or(0));
  for (const std::string& list : arguments.all("group-by")) {
    for (const std::string_view column : fleet::io::split(list, ',')) {
      options.group_by.emplace_back(fleet::io::trim(column));
    }
  }
  return options;
}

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
