# Once a second the controller walks the fleet in order. A freed slot goes to a later node in the same
# second, and to an earlier one in the next.
version: 1
policy: {extends: fleethealth, budget: {max_unavailable: 1}}
fleet: "n-[1-3]"
world: {drain: 1s, actions: {reset: 1s}, tests: {burn_in: 1s}}
events:
  - {at: 0s, node: n-2, kind: off_bus}
  - {at: 500ms, nodes: "n-[1,3]", kind: off_bus}
expect:
  - happens: {event: transition, node: "n-[1,3]", to: Cordoned, at: 1s, times: 2}
  - happens: {event: blocked, node: "n-[1,3]", at: 2s, times: 2}
  - happens: {event: transition, node: n-3, to: Draining, at: 3s}
  - happens: {event: transition, node: n-1, to: Draining, at: 7s}
