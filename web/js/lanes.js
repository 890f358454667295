import { freshPen, hatch } from "./canvas.js";
import { button, fill, html } from "./dom.js";
import { laneTree, openTo, visibleLanes } from "./lane_tree.js";
import { counted, spanInWords } from "./numbers.js";
import { averages, drawAverages, drawMarks, drawSpells, drawTrack, nameMarks } from "./strips.js";

/** With more marks than this in one closed lane they would hide its bars. */
const MOST_MARKS = 40;

/** The rows of the timeline. Each has a strip for each run. */
export class Lanes {
  constructor(fleet, histories, view, redraw) {
    this.histories = histories;
    this.view = view;
    this.redraw = redraw;
    this.element = html("div", { class: "lanes" });
    this.tree = laneTree(fleet);
    const switches = new Set(fleet.switch_names);
    const subjects = new Set(histories.flatMap((history) => [...history.subjectMarks.keys()]));
    const others = [...subjects].filter((subject) => !switches.has(subject));
    if (others.length > 0)
      this.tree.unshift({ name: "Jobs and fleet", nodes: [], subjects: others });
    this.build();
  }

  build() {
    this.strips = [];
    fill(
      this.element,
      visibleLanes(this.tree).map(({ lane, depth }) => this.row(lane, depth)),
    );
  }

  row(lane, depth) {
    const attributes = { class: "name", title: lane.name };
    const toggle = () => {
      lane.open = !lane.open;
      this.build();
      this.redraw();
      lane.label.focus();
    };
    lane.label = lane.children
      ? button(
          { ...attributes, "aria-expanded": lane.open, onclick: toggle },
          lane.name,
          html("small", {}, counted(lane.nodes.length, "node")),
        )
      : html("span", attributes, lane.name);
    lane.label.style.gridRow = `span ${this.histories.length}`;
    const node = lane.children ? undefined : lane.nodes[0];
    const strips = this.histories.map((history) => {
      return { canvas: html("canvas"), lane, node, history, view: this.view, marks: [] };
    });
    this.strips.push(...strips);
    const canvases = strips.map((strip) => strip.canvas);
    return html("div", { class: "lane", style: `--depth: ${depth}` }, lane.label, canvases);
  }

  /** Opens the lanes that hide the node, and returns its label. */
  reveal(node) {
    openTo(this.tree, node);
    this.build();
    this.redraw();
    return this.strips.find((strip) => strip.node === node).lane.label;
  }

  /** Stops early once there are more than `most`. */
  marksOf({ history, lane, view }, most) {
    const lists = [
      ...(lane.open && lane.children[0].subjects.length > 0 ? [] : lane.subjects).map(
        (subject) => history.subjectMarks.get(subject) ?? [],
      ),
      ...(lane.open ? [] : lane.nodes).map((node) => history.marks[node]),
    ];
    let marks = [];
    for (const list of lists) {
      if (marks.length <= most) marks = marks.concat(history.between(list, view.from, view.to));
    }
    return marks.sort((a, b) => a - b);
  }

  /** Returns what the reader must know about how it was drawn. */
  draw(width) {
    const closed = this.strips.filter(({ lane }) => lane.children && !lane.open);
    for (const strip of this.strips) {
      strip.width = width;
      strip.height = strip.lane.open || this.histories.length > 1 ? 20 : 24;
      strip.marks = this.marksOf(strip, closed.includes(strip) ? MOST_MARKS : Infinity);
    }
    const crowded = closed.some((strip) => strip.marks.length > MOST_MARKS);
    for (const strip of closed) {
      strip.averages = averages(strip, strip.lane.nodes);
      if (crowded) strip.marks = [];
    }
    const fullHeight = Math.max(
      1,
      ...closed.map((strip) => Math.ceil(strip.averages.tallest - 0.01)),
    );
    for (const strip of this.strips) this.drawStrip(strip, fullHeight);
    if (closed.length === 0) return "";
    const slice = spanInWords(this.view.span / closed[0].averages.bins);
    return (
      `Closed rows are aggregated: a bar is the average over ${slice}, and full height is ` +
      `${counted(fullHeight, "node")}. ${crowded ? "Open a row or zoom in to see marks." : ""}`
    );
  }

  drawStrip(strip, fullHeight) {
    const { canvas, width, height, history, lane, node } = strip;
    const pen = freshPen(canvas, width, height);
    if (lane.nodes.length > 0 && !lane.open) {
      drawTrack(pen, strip);
      if (node === undefined) drawAverages(pen, strip, strip.averages, fullHeight);
      else drawSpells(pen, strip, node);
      hatch(pen, this.view.share(history.cut) * width, width, height);
    }
    drawMarks(pen, strip, strip.marks);
    if (lane.open || lane.nodes.length === 0) nameMarks(pen, strip);
  }
}
