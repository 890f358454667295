# One fault survives a repair, one slips past its test, one comes back, and one needs a person.
version: 1
policy: fleethealth
duration: 3d
fleet: [survives, slips, returns, worn-out]
world:
  ticket: 1d
  useless_actions: {survives: 1}
  missed_tests: {slips: 1}
faults:
  - {at: 1h, node: survives, kind: memory_ecc, cured_by: reset}
  - {at: 3h, node: slips, kind: off_bus, cured_by: reboot}
  - {at: 6h, node: returns, kind: memory_ecc, cured_by: reset, returns: 1, returns_after: 2d}
  - {at: 9h, node: worn-out, kind: off_bus, cured_by: person}
expect:
  - happens: {event: fault, node: survives, outcome: cured, by: reboot}
  - happens: {event: transition, node: slips, from: Healthy, times: 2}
  - happens: {event: fault, node: returns, outcome: returned}
  - happens: {event: fault, node: worn-out, outcome: cured, by: person}
  - summary: {faults: 4, tickets: 1, missed_faults: 0, needless_repairs: 0}
