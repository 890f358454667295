// A column for each state at the chosen moment, with play, pause and scrub.
import { arrowKeys, button, byId, fill, html, oncePerFrame } from "./dom.js";
import { REMOVED, STATES, stateColour } from "./history.js";
import { amount, counted } from "./numbers.js";

const MOST_CHIPS = 24;
const FEW_NODES = 8;
/** Playing crosses the range on show in this time, so zooming in slows it down. */
const PLAY_MILLISECONDS = 25000;

function chip(history, { node, move }, index, open) {
  const name = history.nodes[node];
  const action = move === undefined ? "" : history.phrase(move).action;
  const entry = move ?? history.entries[node][0];
  const onclick = () => entry !== undefined && open(history, entry);
  return button(
    { title: name, tabindex: index === 0 ? 0 : -1, onclick },
    name,
    action && html("small", {}, action),
  );
}

/** The nodes in each state, those that entered it last first. */
function nodesByState(history, time) {
  const columns = Array.from({ length: REMOVED + 1 }, () => []);
  for (let node = 0; node < history.nodes.length; ++node) {
    const move = history.moveAt(node, time);
    columns[history.stateAfter(node, move)].push({ node, move });
  }
  for (const column of columns) {
    if (column.length > MOST_CHIPS) column.sort((a, b) => (b.move ?? -1) - (a.move ?? -1));
  }
  return columns;
}

function watchPlayButton(view) {
  const play = byId("play");
  let frame;
  const pause = () => {
    cancelAnimationFrame(frame);
    frame = undefined;
    play.textContent = "Play";
  };
  const advance = (before) => {
    frame = requestAnimationFrame(() => {
      const now = performance.now();
      view.seek(view.time + (Math.min(now - before, 200) / PLAY_MILLISECONDS) * view.span);
      if (view.time < view.to) advance(now);
      else pause();
    });
  };
  play.addEventListener("click", () => {
    if (frame !== undefined) return pause();
    if (view.time >= view.to) view.seek(view.from);
    play.textContent = "Pause";
    advance(performance.now());
  });
}

export function showBoard(history, view, clock, open) {
  const scrub = byId("scrub");
  const columns = STATES.map((name, state) => {
    const count = html("span", { class: "count" });
    const chips = html("div", { class: "chips" });
    arrowKeys(chips, "button");
    const attributes = {
      class: "column",
      "data-state": name,
      style: `--colour: var(--${stateColour(state)})`,
    };
    byId("board").append(html("div", attributes, html("h3", {}, name, count), chips));
    return { count, chips };
  });
  if (history.nodes.length > FEW_NODES) byId("board").style.setProperty("--chips", "172px");

  const draw = () => {
    const members = nodesByState(history, view.time);
    columns.forEach((column, state) => {
      const shown = members[state].slice(0, MOST_CHIPS);
      const key = JSON.stringify(shown);
      fill(column.count, amount(members[state].length));
      // Chips that have not changed are left alone, so that they keep the focus.
      if (key === column.key) return;
      column.key = key;
      fill(
        column.chips,
        shown.map((member, index) => chip(history, member, index, open)),
      );
    });
    const now = clock.text(view.span > 20 ? Math.floor(view.time) : view.time);
    fill(byId("now"), now);
    scrub.value = view.share(view.time) * scrub.max;
    scrub.setAttribute("aria-valuetext", now);
    const removed = members[REMOVED].length;
    fill(
      byId("board-note"),
      history.nodes.length > MOST_CHIPS && `A column names its ${MOST_CHIPS} latest arrivals. `,
      removed > 0 && `${counted(removed, "node")} removed for good. `,
      view.time > history.cut && `The board stops at ${clock.text(history.cut)}.`,
    );
  };
  scrub.addEventListener("input", () => view.seek(view.timeAt(scrub.value / scrub.max)));
  view.addEventListener("time", oncePerFrame(draw));
  watchPlayButton(view);
  draw();
}
