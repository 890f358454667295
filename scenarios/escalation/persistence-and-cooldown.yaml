# A signal must persist for its own time first. For 30 min after a repair nothing new is recommended.
version: 1
policy: {extends: escalation, approval: {required: false}}
fleet: "n-[1-2]"
events:
  - {at: 0s, node: n-1, kind: condition, name: pcie_replays, until: 10m}
  - {at: 0s, node: n-2, kind: xid, code: 48}
  - {at: 40m, node: n-2, kind: xid, code: 119}
  - {at: 56m, node: n-2, kind: xid, code: 119}
expect:
  - never: {event: verdict, node: n-1}
  - happens: {event: transition, node: n-2, to: Healthy, at: 25m}
  - happens: {event: verdict, outcome: cooldown, at: 40m}
  - happens: {event: verdict, outcome: acted, at: 56m}
