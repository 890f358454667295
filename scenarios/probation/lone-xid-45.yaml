# Xid 45 matters only when no other Xid is near it on the node.
version: 1
policy:
  extends: probation
  rules:
    - name: lone-45
      before: ignored
      match: {xid: 45}
      unless: {match: {xid: [13, 31, 43, 48, 63, 64, 74, 79, 94, 95, 119, 120]}, within: 1m}
      class: degraded
    - {name: ignored, match: {xid: 154}}
fleet: "n-[1-3]"
events:
  - {at: 0s, node: n-1, kind: xid, code: 31, job: train}
  - {at: 10s, nodes: "n-[1-3]", kind: xid, code: 45}
  - {at: 20s, node: n-2, kind: xid, code: 13, job: train}
expect:
  - happens: {event: verdict, rule: lone-45, node: n-3, at: 70s}
  - final: {"n-[1-2]": Healthy, n-3: Cordoned}
