// The panel that explains one decision: its rule, its evidence and what came before and after.
import { button, byId, fill, html, pairRows, sentenceList } from "./dom.js";
import { entryButton } from "./entry.js";
import { HEALTHY } from "./history.js";
import { amount } from "./numbers.js";

const STORY_REACH = 8;

function ruleSection(history, verdict) {
  const { name, clauses } = history.data.rules[verdict.rule];
  const pairs = [["Name", html("strong", {}, name)], ...clauses, ["Then", verdict.response]];
  return [html("h3", {}, "Rule"), html("dl", { class: "pairs" }, pairRows(pairs))];
}

function evidenceSection(history, { signal, count, evidence }, clock) {
  const sentences = evidence.map(({ at, node, job, file, line }) => {
    const place = file && html("small", { class: "soft" }, line ? `${file}:${line}` : file);
    return [`${clock.text(at)} on ${history.nodes[node]}${job ? ` in job ${job}` : ""}`, place];
  });
  const listed = count > evidence.length ? ` The latest ${evidence.length} are listed.` : "";
  const lead = count > 1 ? `${signal} brought the count to ${amount(count)}.${listed}` : signal;
  return [html("h3", {}, "Evidence"), html("div", {}, lead), sentenceList(sentences)];
}

function guardSection(history, name) {
  const guard = history.data.guards.find((each) => each.name === name);
  if (!guard) return [];
  const pairs = [["Name", html("strong", {}, name)], ...guard.clauses];
  return [html("h3", {}, "Guard"), html("dl", { class: "pairs" }, pairRows(pairs))];
}

/** From when the node last left Healthy until it is back. */
function repairAround(history, entry) {
  const moves = history.moves[history.node[entry]] ?? [];
  const healed = (move) => history.phrase(move).state === HEALTHY;
  const before = moves.findLastIndex((move) => move < entry && healed(move));
  const first = Math.min(moves[before + 1] ?? entry, entry);
  const last = moves.find((move) => move >= entry && healed(move));
  return [history.at[first], last === undefined ? history.end : history.at[last]];
}

export class Detail extends EventTarget {
  /** `locate(node, from, to)` shows a period on the timeline. */
  constructor(view, clock, locate) {
    super();
    Object.assign(this, { view, clock, locate, panel: byId("detail") });
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && this.entry !== undefined) this.close();
    });
  }

  close() {
    this.panel.hidden = true;
    this.entry = undefined;
    this.dispatchEvent(new Event("change"));
    this.opener?.focus({ preventScroll: true });
  }

  open(history, entry) {
    const { clock, panel } = this;
    const { kind, title, reason, guard } = history.phrase(entry);
    const verdict = history.verdict(entry);
    const at = history.at[entry];
    const locate = () => this.locate(history.node[entry], ...repairAround(history, entry));
    if (!panel.contains(document.activeElement)) this.opener = document.activeElement;
    fill(
      panel,
      html(
        "div",
        { class: "card-head" },
        html(
          "h2",
          { id: "detail-title" },
          `${history.subject(entry)} · ${title.replace(" -> ", " → ")}`,
        ),
        button({ onclick: () => this.close() }, "Close"),
      ),
      html("div", { class: "soft" }, [clock.text(at), history.name].filter(Boolean).join(" · ")),
      reason && html("p", {}, reason),
      kind === "fault" && html("p", { class: "note" }, "This is the truth, which no policy sees."),
      guardSection(history, guard),
      verdict && [ruleSection(history, verdict), evidenceSection(history, verdict, clock)],
      this.story(history, entry),
      html("p", {}, button({ class: "link", onclick: locate }, "Show on the timeline")),
    );
    panel.hidden = false;
    panel.focus({ preventScroll: true });
    this.entry = entry;
    this.view.reveal(at);
    this.dispatchEvent(new Event("change"));
  }

  story(history, entry) {
    const entries = history.entries[history.node[entry]];
    if (!entries) return [];
    const place = entries.indexOf(entry);
    const lines = entries
      .slice(Math.max(0, place - STORY_REACH), place + STORY_REACH + 1)
      .map((each) =>
        entryButton(history, each, this.clock, {
          "aria-current": each === entry,
          onclick: () => this.open(history, each),
        }),
      );
    return [
      html(
        "h3",
        {},
        "Before and after, on ",
        html("span", { class: "as-written" }, history.nodes[history.node[entry]]),
      ),
      html("div", { class: "story" }, lines),
    ];
  }
}
