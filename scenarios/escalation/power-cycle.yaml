# A host power cycle is an optional action for Xid 79, never repeated once the host has booted again.
version: 1
policy:
  extends: escalation
  approval: {required: false}
  rules:
    - {name: off-the-bus, start: power_cycle}
fleet:
  - nodes: n-1
  - {nodes: spare, spare: true}
events:
  - {at: 0d, node: n-1, kind: xid, code: 79, every: 30d, times: 2}
expect:
  - happens: {event: transition, action: power_cycle, times: 1}
  - happens: {event: migration, at: 30d}
