# Migration needs a critical alert, now or in the last 10 days, and uses up a spare. Without either it
# becomes a reprovision.
version: 1
policy: {extends: escalation, approval: {required: false}}
fleet:
  - nodes: [never-critical, lately-critical, no-spare-left]
  - {nodes: "spare-[1-2]", spare: true}
events:
  - {at: 0d, node: never-critical, kind: condition, name: pcie_replays, lasts: 1h}
  - {at: 1d, node: lately-critical, kind: xid, code: 79}
  - {at: 5d, node: lately-critical, kind: condition, name: pcie_replays, lasts: 1h}
  - {at: 7d, node: no-spare-left, kind: xid, code: 79}
operator:
  - {at: 6d, do: remove, node: lately-critical}  # It had come back as the last spare.
expect:
  - happens: {event: transition, node: never-critical, action: reprovision}
  - happens: {event: migration, node: lately-critical, times: 2}
  - happens: {event: transition, node: no-spare-left, action: reprovision}
