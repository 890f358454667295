# The person who approves works weekdays, so a fault on Friday night waits until Monday morning.
version: 1
policy: escalation
start: 2025-03-07T22:00:00+01:00
timezone: Europe/Berlin
fleet: "n-[1-2]"
world:
  people:
    approve: 30m
    hours: {days: [mon, tue, wed, thu, fri], from: "09:00", to: "17:00"}
  rejected_approvals: {n-2: 1}
events:
  - {at: 0s, nodes: "n-[1-2]", kind: xid, code: 48}
expect:
  - happens: {event: approval, node: n-1, outcome: approved, at: "2025-03-10T09:30:00+01:00"}
  - happens: {event: approval, node: n-2, outcome: rejected}
