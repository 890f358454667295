# Not-ready alone is no evidence; an unreachable host is. The log says by which rule, and who approved.
version: 1
policy: escalation
duration: 2h
fleet: "n-[1-2]"
events:
  - {at: 1m, node: n-1, kind: condition, name: NodeNotReady}
faults:
  - {at: 1m, node: n-2, effect: dead, cured_by: reboot}
operator:
  - {at: 10m, do: approve, node: n-2, by: on-call}
expect:
  - never: {event: transition, node: n-1}
  - happens: {event: verdict, node: n-2, rule: unreachable, name: unreachable}
  - happens: {event: approval, node: n-2, outcome: approved, by: on-call, rule: unreachable}
  - summary: {repairs: 1, needless_repairs: 0}
