# Two quarantines spend the budget of two, and all repair stops without a word.
version: 1
policy: fleethealth
duration: 7d
fleet: "n-[1-8]"
faults:
  - {at: 1h, nodes: "n-[1-2]", kind: off_bus, cured_by: person}
  - {at: 1d, node: n-3, kind: off_bus, cured_by: reboot}
expect:
  - final: {"n-[1-2]": Quarantined, n-3: Cordoned}
  - summary: {pages: 0, budget_wait_node_hours: 144}
  - {under: default, final: {n-3: Healthy}}
