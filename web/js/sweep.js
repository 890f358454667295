import { button, byId, fill, html, onWidthChange, pairRows } from "./dom.js";
import { figureNoun, figureTitle, figureValue } from "./figures.js";
import { fileName, report, showAssumptions, showHeading } from "./frame.js";
import { amount, counted, exactAmount } from "./numbers.js";
import { drawScatter } from "./scatter.js";
import { table } from "./table.js";

const PAGE_OF_POINTS = 15;
const front = report.front.map((point) => ({ ...point, best: true }));
const points = [...front, ...report.others];

function figureMeasure(figure) {
  const index = report.figures.indexOf(figure);
  return {
    key: figure,
    title: figureTitle(figure),
    of: (point) => point.figures[index],
    text: (point) => figureValue(figure, point.figures[index]),
    label: figure === "goodput" ? (share) => `${exactAmount(100 * share)}%` : exactAmount,
  };
}

const settings = report.axes.map(({ key, values }, index) => ({
  key,
  title: key,
  values,
  of: (point) => values.indexOf(point.values[index]),
  text: (point) => point.values[index],
}));
const goals = report.goals.map(({ figure }) => figureMeasure(figure));
const otherFigures = report.figures
  .filter((figure) => !goals.some((goal) => goal.key === figure))
  .map(figureMeasure)
  .filter(({ of }) => points.some((point) => of(point) !== of(points[0])));
const measures = [...goals, ...settings, ...otherFigures];

const settingsInWords = (point) =>
  settings.map((each) => `${each.key}=${each.text(point)}`).join(", ");

function sweepLede() {
  const { total, front_total: best } = report;
  if (total === 0) return "No combination of settings has all its runs yet.";
  const aims = report.goals
    .map(({ figure, maximise }) => `the ${maximise ? "highest" : "lowest"} ${figureNoun(figure)}`)
    .join(" and ");
  const all = counted(total, "combination");
  if (best === 1) return `Of ${all}, ${settingsInWords(front[0])} gives ${aims}.`;
  return (
    `The aim is ${aims}. ${amount(best)} of ${all} are on the Pareto front: ` +
    "no other does better on one aim without doing worse on another."
  );
}

function showPoint(point) {
  const list = (some) =>
    html("dl", { class: "pairs" }, pairRows(some.map((each) => [each.title, each.text(point)])));
  fill(
    byId("point"),
    html("h3", {}, point.best ? "Settings, on the front" : "Settings, off the front"),
    html("strong", {}, list(settings)),
    html("h3", {}, "Aims"),
    list(goals),
    otherFigures.length > 0 && [html("h3", {}, "Other figures that vary"), list(otherFigures)],
  );
}

function showFront(choose) {
  const column = ({ title, text }) => ({ title, cell: text, number: true });
  const show = (point) => {
    choose(point);
    byId("plot").scrollIntoView({ block: "nearest" });
  };
  const link = (point) => button({ class: "link", onclick: () => show(point) }, "Show");
  const columns = [
    ...settings.map(column),
    ...goals.map(column),
    { title: "Plot", cell: link, number: true },
  ];
  fill(
    byId("front"),
    html("h2", {}, "Pareto front"),
    table(columns, front, { page: PAGE_OF_POINTS }),
  );
}

function showTradeOff() {
  let chosen = points[0];
  let ring;
  const choose = (point) => {
    chosen = point;
    ring(point);
    showPoint(point);
  };
  const draw = () => {
    const [across, up] = ["across", "up"].map((id) => measures[byId(id).value]);
    const joined =
      goals.length === 2 && across !== up && [across, up].every((each) => goals.includes(each));
    const describe = (point) =>
      [
        settingsInWords(point),
        ...[across, up].map((each) => `${each.title}: ${each.text(point)}`),
      ].join("\n");
    ring = drawScatter(byId("plot"), { points, across, up, joined, describe, choose });
    choose(chosen);
  };
  for (const [id, first] of Object.entries({ up: 0, across: Math.min(1, measures.length - 1) })) {
    fill(
      byId(id),
      measures.map(({ title }, value) => html("option", { value }, title)),
    );
    byId(id).value = first;
    byId(id).addEventListener("change", draw);
  }
  fill(
    byId("plot-note"),
    "Filled points are on the front. Click one for its settings; the arrow keys also reach those that coincide. ",
    points.length < report.total && `An even sample of ${amount(points.length)} points is drawn.`,
  );
  onWidthChange(byId("plot"), draw);
  draw();
  showFront(choose);
}

showHeading("Sweep", settings.map(({ key }) => key).join(" × ") || report.inputs[0], [
  report.inputs.length > 1 ? counted(report.inputs.length, "input") : fileName(report.inputs[0]),
  `Policy ${report.policy}`,
  counted(report.total, "combination"),
  counted(report.runs, "run"),
  report.synthetic && "Synthetic data",
]);
fill(byId("lede"), sweepLede());
if (points.length > 0) showTradeOff();
else byId("plot").closest("section").hidden = true;
showAssumptions("Assumptions, at the first combination", report.assumptions);
