# A rule in shadow mode logs what it would do to one model of node, and changes nothing.
version: 1
policy:
  extends: fleethealth
  rules:
    - {name: gsp, before: hardware, match: {xid: 119, labels: {model: H100}}, then: repair, shadow: true}
fleet:
  - {nodes: n-1, model: H100}
  - {nodes: n-2, model: A100}
events:
  - {at: 1m, nodes: "n-[1-2]", kind: xid, code: 119}
expect:
  - happens: {event: verdict, rule: gsp, outcome: shadow, node: n-1}
  - never: {event: transition}
  - summary: {verdicts: 1, unmatched_signals: 1}
