# The controller is restarted from its saved state in mid-repair, with a node in its queue. What
# happens while it is away is handled when it is back.
version: 1
policy: {extends: fleethealth, budget: {max_unavailable: 1}}
fleet: "n-[1-3]"
world:
  actions: {reset: 1m}
  tests: {burn_in: 1m}
events:
  - {at: 0s, nodes: "n-[1-2]", kind: off_bus}
  - {at: 40s, node: n-3, kind: off_bus}
operator:
  - {at: 30s, do: restart-controller, down: 1m}
expect:
  - happens: {event: transition, node: n-1, to: Validating, at: 90s}
  - happens: {event: transition, node: n-3, to: Cordoned, at: 90s}
  - summary: {repairs: 3, actions: 3, peak_out_of_service: 1}
  - final: {"n-[1-3]": Healthy}
