// One run's entries, unpacked from what libfleet/src/output/pages/packing.cpp wrote.
import { firstWhere } from "./numbers.js";

export const STATES = [
  "Healthy",
  "Cordoned",
  "Draining",
  "Remediating",
  "Validating",
  "Quarantined",
];
export const HEALTHY = 0;
export const CORDONED = 1;
/** Not a state: a person took the node away for good. */
export const REMOVED = 6;
export const stateName = (state) => STATES[state] ?? "Removed";
export const stateColour = (state) => stateName(state).toLowerCase();

const BASE_64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** Reads whole numbers: five bits a letter, low bits first, and a sixth if more follow. */
function numberReader(text) {
  const digits = new Uint8Array(128);
  for (let digit = 0; digit < 64; ++digit) digits[BASE_64.charCodeAt(digit)] = digit;
  let position = 0;
  return () => {
    let value = 0;
    for (let scale = 1; ; scale *= 32) {
      const digit = digits[text.charCodeAt(position++)];
      value += (digit & 31) * scale;
      if (digit < 32) return value;
    }
  };
}

function markOf(kind, outcome) {
  if (kind === "signal") return outcome === "cleared" ? undefined : kind;
  if (kind === "fault") return outcome === "began" || outcome === "returned" ? kind : undefined;
  return ["verdict", "blocked", "page"].includes(kind) ? kind : undefined;
}

function unpackPhrase([kind, outcome, state, action, title, reason, subject, guard]) {
  return { kind, mark: markOf(kind, outcome), state, action, title, reason, subject, guard };
}

function unpackVerdicts({ verdicts, verdict_count, words }) {
  const next = numberReader(verdicts);
  const word = () => words[next() - 1];
  const witness = () => ({
    at: next() / 1000,
    node: next() - 1,
    job: word(),
    file: word(),
    line: next(),
  });
  return Array.from({ length: verdict_count }, () => ({
    rule: next(),
    response: word(),
    signal: word(),
    count: next(),
    evidence: Array.from({ length: next() }, witness),
  }));
}

export class History {
  constructor(data, nodes, name = "") {
    this.data = data;
    this.name = name;
    this.nodes = nodes;
    this.end = data.end;
    /** States are known for each node up to here. */
    this.cut = data.cut ?? data.end;
    this.phrases = data.phrases.map(unpackPhrase);
    this.initial = new Uint8Array(nodes.length);
    for (const [node, state] of data.initial) this.initial[node] = state;
    this.unpackEntries();
  }

  unpackEntries() {
    const next = numberReader(this.data.entries);
    this.length = this.data.entry_count;
    this.at = new Float64Array(this.length);
    this.node = new Int32Array(this.length);
    this.phraseId = new Uint32Array(this.length);
    this.verdictId = new Int32Array(this.length);
    /** For each node its entries, and those of them that change its state or leave a mark. */
    this.entries = this.nodes.map(() => []);
    this.moves = this.nodes.map(() => []);
    this.marks = this.nodes.map(() => []);
    /** The marks of what is no node, by its name. */
    this.subjectMarks = new Map();
    let milliseconds = 0;
    let verdicts = 0;
    for (let entry = 0; entry < this.length; ++entry) {
      milliseconds += next();
      this.at[entry] = milliseconds / 1000;
      this.node[entry] = next() - 1;
      this.phraseId[entry] = next();
      const back = next();
      if (back === 1) ++verdicts;
      this.verdictId[entry] = back === 0 ? -1 : verdicts - Math.max(1, back - 1);
      this.index(entry);
    }
  }

  index(entry) {
    const { state, mark, subject } = this.phrase(entry);
    const node = this.node[entry];
    if (mark && subject) {
      if (!this.subjectMarks.has(subject)) this.subjectMarks.set(subject, []);
      this.subjectMarks.get(subject).push(entry);
    }
    if (node < 0) return;
    this.entries[node].push(entry);
    if (state >= 0) this.moves[node].push(entry);
    if (mark && !subject) this.marks[node].push(entry);
  }

  phrase(entry) {
    return this.phrases[this.phraseId[entry]];
  }

  subject(entry) {
    return this.phrase(entry).subject || this.nodes[this.node[entry]];
  }

  verdict(entry) {
    this.verdicts ??= unpackVerdicts(this.data);
    return this.verdicts[this.verdictId[entry]];
  }

  /** How many of the entries in `list` are at or before the time. */
  countUpTo(list, time) {
    return firstWhere(list.length, (index) => this.at[list[index]] > time);
  }

  between(list, from, to) {
    const first = firstWhere(list.length, (index) => this.at[list[index]] >= from);
    return list.slice(first, this.countUpTo(list, to));
  }

  /** The entry that put the node in the state that it has at the time, if one did. */
  moveAt(node, time) {
    return this.moves[node][this.countUpTo(this.moves[node], time) - 1];
  }

  stateAfter(node, move) {
    return move === undefined ? this.initial[node] : this.phrase(move).state;
  }

  /** Calls `visit(state, begin, end, move)` for each spell away from Healthy within the range. */
  eachSpell(node, from, to, visit) {
    const moves = this.moves[node];
    const last = Math.min(to, this.cut);
    let begin = from;
    for (let index = this.countUpTo(moves, from); begin <= last; ++index) {
      const move = index > 0 ? moves[index - 1] : undefined;
      const end = index < moves.length ? this.at[moves[index]] : Infinity;
      const state = this.stateAfter(node, move);
      if (state !== HEALTHY) visit(state, begin, Math.min(end, last), move);
      begin = end;
    }
  }
}
