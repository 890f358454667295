# The machine left behind by a migration is tested. Passed: back to the pool, with no ticket. Failed: a
# ticket. Aborted: tested again, with no second spare and no penalty.
version: 1
policy: {extends: escalation, approval: {required: false}}
fleet:
  - nodes: [passes, fails, aborts]
  - {nodes: "spare-[1-3]", spare: true}
world:
  failed_tests: {fails: 1}
  aborted_tests: {aborts: 1}
events:
  - {at: 0h, node: passes, kind: xid, code: 79}
  - {at: 3h, node: fails, kind: xid, code: 79}
  - {at: 6h, node: aborts, kind: xid, code: 79}
expect:
  - happens: {event: transition, from: Draining, to: Validating, times: 4}
  - happens: {event: transition, node: aborts, from: Validating, to: Cordoned}
  - final: {passes: Healthy, fails: Quarantined, aborts: Healthy}
  - summary: {tickets: 1, migrations: 3, repairs: 3}
