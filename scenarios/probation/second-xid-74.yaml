# One Xid 74 makes a node degraded. A second within a day lifts it to failing.
version: 1
policy:
  extends: probation
  classes:
    - {name: flaky-link, then: cordon, mark: degraded, escalate: {after: 2, within: 1d, to: failing}}
  rules:
    - {name: nvlink-error, before: failing, match: {xid: 74}, class: flaky-link}
fleet: n-1
events:
  - {at: 1h, node: n-1, kind: xid, code: 74, every: 3h, times: 2}
expect:
  - happens: {event: verdict, class: flaky-link, at: 1h}
  - happens: {event: verdict, class: failing, at: 4h}
  - happens: {event: transition, to: Draining, at: 4h}
