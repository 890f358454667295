# After kubernetes-sigs/cluster-api#13508: a disruption budget on pods blocked a drain for ever.
version: 1
policy: fleethealth
duration: 7d
fleet: "n-[1-3]"
jobs:
  - {name: api, kind: serving, nodes: 3, min_available: 3}
faults:
  - {at: 1h, node: n-1, kind: memory_ecc, effect: none, cured_by: reset}
expect:
  - final: {n-1: Draining}
  - summary: {pages: 0}
  - {under: default, happens: {event: timeout, action: drain}, final: {n-1: Healthy}}
