// The entries within the timeline's range, narrowed by kind and by words.
import { arrowKeys, byId, fill, html, oncePerFrame } from "./dom.js";
import { entryButton } from "./entry.js";
import { amount, firstWhere } from "./numbers.js";

const PAGE_OF_ENTRIES = 200;
const JOB_KINDS = ["job", "checkpoint"];
/** The kinds of entry that each choice leaves out. The first is the default. */
const LEFT_OUT = {
  "Without job events": JOB_KINDS,
  "Decisions only": ["signal", "fault", ...JOB_KINDS],
  Everything: [],
};

/** Tests each distinct phrase and node once, so that a search of a year stays quick. */
function entryFilter(history, query, kinds) {
  const wanted = history.phrases.map(({ kind }) =>
    kinds in LEFT_OUT ? !LEFT_OUT[kinds].includes(kind) : kinds === kind,
  );
  const terms = (query.toLowerCase().match(/\S+/g) ?? []).map((term) => {
    const has = (text) => text.toLowerCase().includes(term);
    return {
      phrases: history.phrases.map((each) => has(`${each.subject} ${each.title} ${each.reason}`)),
      nodes: history.nodes.map(has),
    };
  });
  return (entry) => {
    const phrase = history.phraseId[entry];
    const fits = (term) => term.phrases[phrase] || term.nodes[history.node[entry]];
    return wanted[phrase] && terms.every(fits);
  };
}

function kindOptions(history) {
  const kinds = [...new Set(history.phrases.map((phrase) => phrase.kind))].sort();
  const hasJobs = kinds.some((kind) => JOB_KINDS.includes(kind));
  const choices = hasJobs ? Object.keys(LEFT_OUT) : ["Everything", "Decisions only"];
  return [
    choices.map((choice) => html("option", {}, choice)),
    kinds.map((kind) => html("option", { value: kind }, `Kind: ${kind}`)),
  ];
}

export function showLog(history, view, clock, detail) {
  const list = byId("log");
  let found = [];
  let filter;

  const showMore = () => {
    const shown = list.children.length;
    const lines = found.slice(shown, shown + PAGE_OF_ENTRIES).map((entry) =>
      entryButton(history, entry, clock, {
        tabindex: entry === found[0] ? 0 : -1,
        "aria-current": entry === detail.entry,
        onclick: () => detail.open(history, entry),
      }),
    );
    list.append(...lines);
    const all = list.children.length === found.length;
    const total = `${amount(found.length)} ${found.length === 1 ? "entry" : "entries"}`;
    const range = view.span < view.end ? " in the timeline's range" : "";
    fill(
      byId("log-note"),
      `${all ? "" : `The first ${amount(list.children.length)} of `}${total}${range}.`,
    );
    byId("more").hidden = all;
  };
  const search = () => {
    found = [];
    let entry = firstWhere(history.length, (each) => history.at[each] >= view.from);
    for (; entry < history.length && history.at[entry] <= view.to; ++entry) {
      if (filter(entry)) found.push(entry);
    }
    fill(list);
    showMore();
  };
  const refilter = () => {
    filter = entryFilter(history, byId("search").value, byId("kinds").value);
    search();
  };

  fill(byId("kinds"), kindOptions(history));
  byId("kinds").addEventListener("change", refilter);
  byId("search").addEventListener("input", oncePerFrame(refilter));
  byId("more").addEventListener("click", showMore);
  view.addEventListener("range", oncePerFrame(search));
  detail.addEventListener("change", () => {
    for (const line of list.children)
      line.ariaCurrent = Number(line.dataset.entry) === detail.entry;
  });
  arrowKeys(list, ".entry");
  refilter();
}
