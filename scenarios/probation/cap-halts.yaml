# At most 2% may be cordoned or out of service. When the policy wants more, it stops and pages, and
# stays stopped, though slots are free, until a person resumes it.
version: 1
policy: probation
fleet: "n-[001-100]"
world: {people: {reset_breaker: never}}
events:
  - {at: 0s, nodes: "n-[001-003]", kind: xid, code: 48}
operator:
  - {at: 5h, do: reset-breaker}
expect:
  - happens: {event: page, guard: budget, at: 0s}
  - never: {event: transition, node: n-003, before: 4h}
  - happens: {event: transition, node: n-003, to: Cordoned, at: 5h}
  - summary: {peak_out_of_service: 2, repairs: 3}
