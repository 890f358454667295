# Reset, test, reboot, test. The test is the quick one, or the long one for a node that has come back.
version: 1
policy: probation
fleet: n-1
world:
  failed_tests: {n-1: 1}
events:
  - {at: 0s, node: n-1, kind: xid, code: 48}
  - {at: 30d, node: n-1, kind: xid, code: 48}
expect:
  - happens: {event: transition, action: reset, at: 0s}
  - happens: {event: transition, action: reboot, at: 3m}
  - happens: {event: transition, test: quick, before: 1d, times: 2}
  - happens: {event: transition, test: long, after: 30d}
  - final: {n-1: Healthy}
