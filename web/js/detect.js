import { Clock } from "./clock.js";
import { byId, fill, html } from "./dom.js";
import { fileName, report, showAssumptions, showHeading, showTiles } from "./frame.js";
import { amount, counted, spanInWords } from "./numbers.js";
import { addSuspect, findingInWords, machineName } from "./suspect.js";

const PAGE_OF_SUSPECTS = 10;

function detectionLede({ outliers, machines }, suspects) {
  if (machines === 0) return "Nothing could be compared.";
  if (suspects === 0) return `None of the ${counted(machines, "machine")} left its peers.`;
  const first = `${machineName(outliers[0])} ${findingInWords(outliers[0])}.`;
  return suspects === 1
    ? first
    : `${counted(suspects, "machine")} left their peers. First, ${first}`;
}

function machineOptions(outliers) {
  const counts = new Map();
  for (const name of outliers.map(machineName)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const option = ([name, count]) =>
    html("option", { value: name }, `${name}: ${counted(count, "conviction")}`);
  return [html("option", { value: "" }, "Every suspect"), [...counts].map(option)];
}

function showSuspects(clock) {
  const { outliers, total, suspects } = report;
  const list = byId("suspects");
  const choice = byId("machine");
  const showMore = () => {
    const chosen = outliers.filter((each) => !choice.value || machineName(each) === choice.value);
    const next = chosen.slice(list.children.length).slice(0, PAGE_OF_SUSPECTS);
    for (const outlier of next) addSuspect(list, outlier, clock);
    const shown = list.children.length;
    byId("more").hidden = shown === chosen.length;
    fill(
      byId("suspects-note"),
      shown > 0 && "A long series is thinned to a few hundred points around its conviction. ",
      shown < chosen.length && `These are the first ${amount(shown)} of ${amount(chosen.length)}. `,
      outliers.length < total &&
        `The page holds ${amount(outliers.length)} convictions; the command prints all.`,
    );
  };
  fill(choice, machineOptions(outliers));
  choice.hidden = suspects < 2;
  choice.addEventListener("change", () => {
    fill(list);
    showMore();
  });
  byId("more").addEventListener("click", showMore);
  showMore();
}

function showDetection() {
  const { outliers, machines, total, suspects } = report;
  const clock = new Clock(report.calendar);
  const period = spanInWords(report.seconds);
  showHeading("Detection", fileName(report.name), [
    counted(machines, "machine"),
    counted(report.metrics, "metric"),
    clock.start === null ? period : `${period} from ${clock.date(0)} UTC`,
  ]);
  fill(byId("lede"), detectionLede(report, suspects));
  const first = outliers[0];
  showTiles([
    ["Suspects", amount(suspects), `of ${counted(machines, "machine")}`],
    ["Convictions", amount(total), `on ${counted(report.metrics, "metric")} compared`],
    first && [
      "Time to the first conviction",
      spanInWords(first.at - first.since),
      `at ${clock.text(first.at)}`,
    ],
  ]);
  showAssumptions("What was read and assumed", report.notes);
  showSuspects(clock);
}

showDetection();
