// The points of a sweep on two axes, with the Pareto front joined up.
import { arrowKeys, fill, showTip, svg } from "./dom.js";
import { plotFrame, valueAxis } from "./plot.js";

const MOST_LABELS = 16;

/** A measure is `{title, of(point), label(value)}`; a setting also has its `values` in order. */
function measureAxis({ title, of, label, values }, points, most) {
  if (!values) return { ...valueAxis(points.map(of), most, label), title };
  const every = Math.ceil(values.length / most);
  const ticks = values.map((value, index) => [index, value]);
  return {
    from: -0.5,
    to: values.length - 0.5,
    ticks: ticks.filter(([index]) => index % every === 0),
    title,
  };
}

/** Names the front's points by their settings, where there is room. */
function frontLabels(front, place, frame) {
  const boxes = [];
  return front.map((point) => {
    const text = point.values.join(", ");
    const [x, y] = place(point);
    const width = 6.5 * text.length;
    const left = Math.min(x + 9, frame.right - width);
    const collides = (box) =>
      Math.abs(box.y - y) < 15 && left < box.left + box.width + 6 && box.left < left + width + 6;
    if (boxes.length === MOST_LABELS || boxes.some(collides)) return undefined;
    boxes.push({ left, width, y });
    return svg("text", { class: "label", x: left, y: y - 9 }, text);
  });
}

/** Returns a function that rings a point. The front is only a line on the axes of its two goals. */
export function drawScatter(holder, { points, across, up, joined, describe, choose }) {
  const known = points.filter((point) => across.of(point) !== null && up.of(point) !== null);
  const width = holder.clientWidth;
  const frame = plotFrame(
    width,
    440,
    measureAxis(across, known, Math.floor(width / 90)),
    measureAxis(up, known, 8),
    { role: "group", "aria-label": `${up.title} against ${across.title}` },
  );
  const place = (point) => [frame.x(across.of(point)), frame.y(up.of(point))];
  const inOrder = known.toSorted((a, b) => across.of(a) - across.of(b));
  const front = inOrder.filter((point) => point.best);
  const dot = (point) => {
    const [cx, cy] = place(point);
    return svg("circle", {
      cx,
      cy,
      r: (point.best ? 6 : 4) - (known.length > 500 ? 1.5 : 0),
      class: point.best ? "point best" : "point",
      role: "button",
      tabindex: point === (front[0] ?? inOrder[0]) ? 0 : -1,
      "aria-label": describe(point),
      onfocus: () => choose(point),
      onclick: () => choose(point),
      onpointermove: (event) => showTip(event, describe(point)),
      onpointerleave: (event) => showTip(event, ""),
    });
  };
  const ring = svg("circle", { class: "ring", r: 10 });
  const line = joined && svg("polyline", { class: "front", points: front.map(place).join(" ") });
  const others = inOrder.filter((point) => !point.best);
  const labels = frontLabels(front, place, frame);
  frame.element.append(svg("g", {}, line, others.map(dot), front.map(dot), labels, ring));
  arrowKeys(frame.element, ".point");
  fill(holder, frame.element);
  return (point) => {
    const [cx, cy] = known.includes(point) ? place(point) : [-99, -9999];
    ring.setAttribute("cx", cx);
    ring.setAttribute("cy", cy);
  };
}
