# A recommendation waits for a person unless its fault, its Xid or its node is set to automatic. It can
# be approved, rejected or cancelled, or lapse. Only a person removes a node.
version: 1
policy:
  extends: escalation
  approval:
    automatic: [{name: KernelDeadlock}, {xid: 119}, {node: "canary*"}]
fleet: [by-fault, by-xid, canary, approved, rejected, cancelled, lapsed, removed]
world:
  people: {approve: never}
events:
  - {at: 0h, node: by-fault, kind: condition, name: KernelDeadlock}
  - {at: 2h, node: by-xid, kind: xid, code: 119}
  - {at: 4h, node: canary, kind: xid, code: 48}
  - {at: 6h, nodes: [approved, rejected, cancelled, removed], kind: xid, code: 48}
  - {at: 6h, node: lapsed, kind: condition, name: XfsShutdown, until: 7h}
operator:
  - {at: 8h, do: approve, node: approved}
  - {at: 8h, do: reject, node: rejected}
  - {at: 8h, do: cancel, node: cancelled}
  - {at: 8h, do: remove, node: removed}
expect:
  - happens: {event: approval, outcome: approved, by: policy, times: 3}
  - happens: {event: transition, node: approved, to: Cordoned, at: 8h}
  - happens: {event: approval, node: rejected, outcome: rejected}
  - happens: {event: approval, node: cancelled, outcome: cancelled}
  - happens: {event: approval, node: lapsed, outcome: withdrawn, at: 7h}
  - happens: {event: mark, node: removed, mark: removed}
  - summary: {repairs: 4}
