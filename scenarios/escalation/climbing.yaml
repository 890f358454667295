# When a reboot has run twice in 7 days for the same machine, alert and code, the next is one rung up.
# Another code, and a cancelled recommendation, do not count.
version: 1
policy: escalation
fleet: "n-[1-2]"
events:
  - {at: 0d, nodes: "n-[1-2]", kind: xid, code: 119, every: 1d, times: 3}
  - {at: 4d, node: n-1, kind: xid, code: 120}
operator:
  - {at: 1d10m, do: cancel, node: n-2}
expect:
  - happens: {event: transition, node: n-1, action: reprovision, after: 2d, before: 3d}
  - happens: {event: transition, node: n-1, action: reboot, after: 4d}
  - never: {event: transition, node: n-2, action: reprovision}
