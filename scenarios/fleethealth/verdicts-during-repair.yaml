# A verdict on a node in repair is dropped, each repair starts at the first rung, and `failed_tests`
# counts over the whole run.
version: 1
policy: fleethealth
fleet: n-1
world:
  failed_tests: {n-1: 1}
events:
  - {at: 0s, node: n-1, kind: off_bus}
  - {at: 10m, node: n-1, kind: memory_ecc}
  - {at: 1d, node: n-1, kind: off_bus}
expect:
  - happens: {event: verdict, outcome: dropped, at: 10m}
  - happens: {event: transition, action: reset, times: 2}
  - happens: {event: transition, action: reboot, times: 1}
