# After an operator's account: a driver upgrade made correctable ECC jump on a rack, and 11 nodes were
# cordoned in 9 min before the budget paged. The fleet here is synthetic.
version: 1
policy: probation
duration: 12h
fleet:
  - {nodes: "gpu-[001-560]", rack: "rack-[01-35]", nodes_per_rack: 16}
faults:
  - {at: 1h, rack: rack-07, kind: xid, code: 92, every: 20m, spread: 13m, lasts: 6h}
golden: summary
expect:
  - happens: {event: transition, to: Cordoned, before: 1h9m, times: 11}
  - happens: {event: page, guard: budget, before: 1h10m}
  - {under: default, never: {event: transition}}
