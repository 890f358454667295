# Two replicas of the controller hand in the same verdict, and one repair comes of it.
version: 1
policy: {extends: escalation, approval: {required: false}, during_repair: queue}
fleet: n-1
world: {replicas: 2}
events:
  - {at: 0s, node: n-1, kind: xid, code: 48}
expect:
  - happens: {event: verdict, outcome: duplicate, times: 1}
  - summary: {repairs: 1}
