import { showBoard } from "./board.js";
import { Clock } from "./clock.js";
import { Detail } from "./detail.js";
import { byId, fill, html, pairRows } from "./dom.js";
import { fileName, report, showAssumptions, showHeading, showTiles } from "./frame.js";
import { headline, headlineTiles } from "./headline.js";
import { History } from "./history.js";
import { showLog } from "./log.js";
import { amount, counted, spanInWords } from "./numbers.js";
import { Timeline } from "./timeline.js";
import { View } from "./view.js";

function showRunSummary(clock) {
  const { summary } = report;
  showHeading("Run", fileName(report.name), [
    `Policy ${report.policy}`,
    (summary.nodes === null ? "At least " : "") + counted(report.fleet.nodes.length, "node"),
    spanInWords(clock.end) + (clock.start === null ? "" : ` from ${clock.date(0)} ${clock.zone}`),
    `Seed ${report.seed}`,
    summary.synthetic && "Synthetic data",
  ]);
  fill(
    byId("alerts"),
    report.alerts.map((lines) => html("p", { class: "alert" }, lines.join("\n"))),
  );
  fill(byId("lede"), headline(summary));
  showTiles(headlineTiles(summary, report.history.limits));
  showAssumptions("What this rests on", report.assumptions);
  const figures = Object.entries(summary).filter(([name]) => name !== "warnings");
  const text = (value) =>
    value === null || typeof value === "number" ? amount(value) : `${value}`;
  fill(byId("figures"), pairRows(figures.map(([name, value]) => [name, text(value)])));
}

function showRun() {
  const { fleet } = report;
  const history = new History(report.history, fleet.nodes);
  const clock = new Clock({ ...report.calendar, end: history.end });
  const view = new View(history.end);
  showRunSummary(clock);
  const detail = new Detail(view, clock, (...period) => timeline.focusOn(...period));
  const open = (...decision) => detail.open(...decision);
  const timeline = new Timeline(byId("timeline"), {
    fleet,
    histories: [history],
    view,
    clock,
    open,
  });
  // The board opens on the worst moment.
  const { census } = timeline.totals[0];
  view.seek(census.times[census.worst(0, history.cut)]);
  showBoard(history, view, clock, open);
  showLog(history, view, clock, detail);
}

showRun();
