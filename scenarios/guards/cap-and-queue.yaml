# A cap per switch: at most one node of each is out, the most severe waiter goes first and the oldest
# among equals, and a person is paged when the wait goes on.
version: 1
policy:
  rules:
    - {name: grave, match: {kind: off_bus}, then: repair, severity: 2}
    - {name: mild, match: {kind: memory_ecc}, then: repair, severity: 1}
  ladder: [reboot]
  budget: {max_unavailable: 1, per: link, queue: most-severe-first, page_after: 1h}
fleet:
  - {nodes: "a-[1-4]", link: switch-a}
  - {nodes: b-1, link: switch-b}
events:
  - {at: 0m, nodes: [a-1, b-1], kind: memory_ecc}
  - {at: 1m, node: a-3, kind: memory_ecc}
  - {at: 2m, node: a-2, kind: memory_ecc}
  - {at: 3m, node: a-4, kind: off_bus}
expect:
  - happens: {event: transition, to: Draining, at: 0s, times: 2}
  - happens: {event: transition, node: a-4, to: Draining, at: 40m}
  - happens: {event: transition, node: a-3, to: Draining, at: 80m}
  - happens: {event: page, guard: budget, at: 61m}
