# Outside detectors ask for an action. Requests skip approval but no other guard, have a cap of their
# own, and are idempotent on detector and id for ever.
version: 1
policy: {extends: escalation, budget: {max_unavailable: 10}, guards: [{name: burst, remove: true}]}
fleet:
  - {nodes: n-1, pool: a}
  - {nodes: n-2, pool: b}
  - {nodes: n-3, pool: c}
events:
  - {at: 0s, node: n-1, kind: request, name: reboot, source: prober, detail: r1}
  - {at: 0s, node: n-2, kind: request, name: reprovision, source: prober, detail: r2}
  - {at: 0s, node: n-3, kind: request, name: reboot, source: other-prober, detail: r1}
  - {at: 1d, node: n-1, kind: request, name: remove, source: prober, detail: r3}
  - {at: 300d, node: n-1, kind: request, name: reboot, source: prober, detail: r1}
expect:
  - never: {event: approval, outcome: requested}
  - happens: {event: transition, node: n-2, action: reprovision, at: 0s}
  - happens: {event: blocked, node: n-3, guard: requests}
  - happens: {event: verdict, outcome: refused, at: 1d}
  - happens: {event: verdict, outcome: duplicate, at: 300d}
  - summary: {repairs: 3}
