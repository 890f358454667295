# The budget scales with the cluster (5% of 40), a pool has one repair at a time, and a burst of
# automatic repairs (10% of 40 in an hour) trips a breaker.
version: 1
policy: {extends: escalation, approval: {automatic: {xid: 119}}}
duration: 6h
fleet:
  - {nodes: "a-[01-10]", pool: a}
  - {nodes: "b-[01-10]", pool: b}
  - {nodes: "c-[01-20]", pool: c}
world: {people: {reset_breaker: never}}
events:
  - {at: 0s, nodes: "a-[01-02],b-01,c-[01-02]", kind: xid, code: 119}
expect:
  - happens: {event: blocked, node: a-02, guard: one-per-pool}
  - happens: {event: blocked, node: c-01, guard: budget}
  - happens: {event: guard, guard: burst, outcome: tripped}
  - final: {c-02: Cordoned}
  - summary: {peak_out_of_service: 2, repairs: 4, pages: 1}
