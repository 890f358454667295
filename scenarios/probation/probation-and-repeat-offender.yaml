# For 24 h after a repair a node takes only jobs that tolerate it. A second repair in 14 days gets the
# long test, and then quarantine until a person closes the ticket.
version: 1
policy: probation
fleet: n-1
jobs:
  - {name: precious, at: 1h, work: 1h}
  - {name: tolerant, at: 2h, work: 1h, tolerates_probation: true}
events:
  - {at: 0s, node: n-1, kind: xid, code: 48, every: 10d, times: 2}
operator:
  - {at: 12d, do: close-ticket, node: n-1}
expect:
  - happens: {event: job, job: tolerant, outcome: started, at: 2h}
  - happens: {event: job, job: precious, outcome: started, at: 24h3m}
  - happens: {event: transition, test: long, at: 10d1m}
  - happens: {event: transition, to: Quarantined, at: 10d16m}
  - happens: {event: transition, from: Quarantined, at: 12d}
