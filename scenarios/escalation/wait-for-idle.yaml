# A repair waits for the node to be idle, for 2 h unless `drain.timeout` says otherwise. A timeout is
# logged.
version: 1
policy: {extends: escalation, approval: {required: false}}
duration: 12h
fleet:
  - {nodes: n-1, pool: a}
  - {nodes: n-2, pool: b}
jobs:
  - {name: short, work: 1h}
  - {name: long, work: 8h, checkpoint: {every: 1h}}
events:
  - {at: 10m, node: n-1, kind: xid, code: 48}
  - {at: 3h10m, node: n-2, kind: xid, code: 48}
expect:
  - happens: {event: transition, node: n-1, to: Remediating, at: 1h}
  - happens: {event: timeout, node: n-2, at: 5h10m}
  - happens: {event: job, job: long, outcome: evicted, at: 5h10m}
