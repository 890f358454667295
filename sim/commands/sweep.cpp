#include "fleet/study/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "analysis/row_file.hpp"
#include "command_options.hpp"
#include "fleet/study/report.hpp"
#include "load_options.hpp"
#include "report_option.hpp"
#include "util/files.hpp"
#include "util/scalars.hpp"
#include "util/text.hpp"
#include "work_options.hpp"

namespace fleetsim {
namespace {

using fleet::study::Goal;
using fleet::study::Row;
using fleet::study::RowFile;
using fleet::study::Sweep;

std::vector<std::size_t> shard_from(const Arguments& arguments, const Sweep& sweep) {
  const std::string shard = arguments.text("shard", "0/1");
  const io::Words parts = io::split(shard, '/');
  const std::int64_t index = io::parse_integer(parts.front()).value_or(-1);
  const std::int64_t count = io::parse_integer(parts.back()).value_or(0);
  return sweep.shard(index, parts.size() == 2 && count > 0 ? count : 0);
}

void take_earlier_rows(const Arguments& arguments, RowFile& file) {
  const std::string out = arguments.text("out");
  for (const std::string& path : arguments.all("merge")) {
    // The rows of --out may be merged into it, since none is lost by that.
    if (arguments.files.identity(path) != arguments.files.identity(out))
      arguments.files.protect(path);
    file.adopt(path);
  }
  if (arguments.has("restart") || !std::filesystem::is_regular_file(out)) return;
  try {
    note(fmt::format("resuming: {} has {}", out, fleet::io::counted(file.adopt(out), "row")));
  } catch (const fleet::io::Error& error) {
    throw fleet::io::Error(error.where(), error.cause() + "; --restart overwrites the file");
  }
}

/// Standard output is the rows', unless they go to a file.
void show_table(const Arguments& arguments, const std::string& table) {
  if (arguments.has("out")) return io::write_standard_output(table);
  for (const auto line : io::split(io::trim(table), '\n')) note(line);
}

std::vector<fleet::Figure> means_from(const Arguments& arguments) {
  if (!arguments.has("means")) return {};
  const std::string names = arguments.text("means");
  std::vector<fleet::Figure> figures;
  for (const auto name : io::split(names, ',')) {
    figures.push_back(fleet::study::figure_named(io::trim(name), {"--means"}));
  }
  return figures;
}

void show_means(const Arguments& arguments, const Sweep& sweep, const std::vector<Row>& rows,
                const std::vector<fleet::Figure>& figures) {
  if (rows.size() < sweep.size()) {
    return note("the means need every shard: run the sweep again with --merge FILE for each");
  }
  show_table(arguments, "Means over the seeds\n" + means_text(sweep, sweep.points(rows), figures));
}

void show_front(const Arguments& arguments, const Sweep& sweep, const std::vector<Row>& rows,
                const std::vector<Goal>& goals) {
  if (rows.size() < sweep.size()) {
    note("the front needs every shard: run the sweep again with --merge FILE for each");
    return;
  }
  const std::vector<fleet::study::Point> points = sweep.points(rows);
  if (arguments.has("front"))
    arguments.files.write(arguments.text("front"), front_csv(sweep, points, goals));
  show_table(arguments, front_text(sweep, points, goals));
}

void report_sweep(const Arguments& arguments, const Sweep& sweep, const std::vector<Row>& rows,
                  const std::vector<Goal>& goals) {
  if (rows.size() < sweep.size()) {
    return note("the report needs every shard: run the sweep again with --merge FILE for each");
  }
  write_report(arguments, fleet::study::sweep_page(sweep, sweep.points(rows), goals));
}

Exit run_sweep(const Arguments& arguments) {
  if (arguments.has("front") && !arguments.has("pareto")) {
    throw fleet::io::Error({"--front"}, "name its figures with --pareto");
  }
  std::vector<Goal> goals;
  if (arguments.has("pareto")) goals = fleet::study::parse_goals(arguments.text("pareto"));
  const std::vector<fleet::Figure> means = means_from(arguments);
  const Sweep sweep = sweep_from(arguments);
  const std::vector<std::size_t> wanted = shard_from(arguments, sweep);
  for (const std::string& line : sweep.notes()) note(line);
  RowFile file(sweep, arguments.text("out"));
  take_earlier_rows(arguments, file);

  ProgressLine progress;
  const fleet::study::Work work = progress.work(arguments);
  catch_interrupts();
  try {
    sweep.run(file.begin(wanted), work, [&](std::span<const Row> rows) {
      progress.wipe();
      file.add(rows);
    });
  } catch (const fleet::study::Cancelled&) {
    progress.wipe();
    note(fmt::format("interrupted with {} kept; {} resumes",
                     fleet::io::counted(file.finish().size(), "row"),
                     arguments.has("out") ? "the same command" : "--merge FILE"));
    pass_on_interrupt();
    throw;
  }
  const std::vector<Row> rows = file.finish();
  for (const std::string& line : sweep.assumptions()) note("assumed at the first point: " + line);
  show_notes({}, sweep_warnings(sweep, rows));
  if (!means.empty()) show_means(arguments, sweep, rows, means);
  if (!goals.empty()) show_front(arguments, sweep, rows, goals);
  if (arguments.has("report")) report_sweep(arguments, sweep, rows, goals);
  const auto broken =
      std::find_if(rows.begin(), rows.end(), [](const Row& row) { return row.violations > 0; });
  if (broken == rows.end()) return Exit::done;
  note(fmt::format("an invariant was broken in run {} (a bug in fleetsim)", broken->run));
  return Exit::failed;
}

}  // namespace

Sweep sweep_from(const Arguments& arguments) {
  fleet::study::SweepOptions options{load_options_from(arguments)};
  for (const std::string& axis : std::exchange(options.load.sets, {})) {
    options.axes.push_back(fleet::study::parse_axis(axis));
  }
  options.seeds = static_cast<std::uint32_t>(arguments.integer("seeds", 1, 1'000'000).value_or(1));
  options.sample = arguments.integer("sample", 1, 1'000'000);
  std::vector<fleet::io::Input> inputs = fleet::io::inputs_at(arguments.operands, options.load);
  return {std::move(inputs), std::move(options)};
}

std::vector<std::string> sweep_warnings(const Sweep& sweep, const std::vector<Row>& rows) {
  const auto length = [](const Row& row) {
    return row.summary[fleet::Figure::duration_s].value_or(0);
  };
  const auto uneven = [&](const Row& row) {
    return &sweep.input(row.run) == &sweep.input(rows[0].run) &&
           std::abs(length(row) - length(rows[0])) > 0.01 * length(rows[0]);
  };
  const auto open_ended = [](const auto& setup) { return !setup->scenario.duration; };
  std::vector<std::string> warnings = sweep.warnings();
  if (std::all_of(sweep.setups().begin(), sweep.setups().end(), open_ended) &&
      std::any_of(rows.begin(), rows.end(), uneven)) {
    warnings.emplace_back(
        "the rows end at different times, and only the means and the front play them to a common "
        "end; --to gives one to all");
  }
  return warnings;
}

Command sweep_command() {
  return {
      "sweep",
      "INPUT...",
      "Run a grid of settings on all cores, and find the best trade-offs",
      {"fleetsim sweep fault_trace.json --nodes 400 --policy probation --seeds 20 --set "
       "policy.budget.max_unavailable=1%..10% --out rows.csv --pareto "
       "lost_gpu_hours,peak_out_of_service"},
      policy_option() +
          Options{
              {"set", "KEY=A,B,C", "Values to try, or a range such as 1%..10% or 2h..48h:2h", true},
              {"seeds", "N", "How many seeds at each point (default 1)"},
              {"seed", "N", "The first seed, and that of --sample"},
              {"sample", "N", "Try this many points of the grid, drawn at random"},
              output_option("out", "Write the CSV here, and resume if the file has rows"),
              {"restart", "", "Discard the rows that --out already has"},
              {"shard", "I/N", "Run one of N parts; I counts from 0 or from 1"},
              {"merge", "FILE", "Take the rows of a shard or an earlier run as done", true},
              {"means", "A,B", "Show these figures at every point, as means over the seeds"},
              {"pareto", "A,B", "Show the Pareto front of these figures"},
              output_option("front", "Write the front as CSV too"),
              report_option(),
          } +
          work_options() + record_options(),
      run_sweep};
}

}  // namespace fleetsim
