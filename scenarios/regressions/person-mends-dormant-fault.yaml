# A reset puts the fault off for a day, and the node goes to a person meanwhile. The person must
# mend it though it is not showing, or the node comes back to them for ever.
version: 1
policy: {extends: default, repeat_offender: {repairs: 2, repair: true}}
duration: 30d
fleet: gpu-1
world: {ticket: 1h}
faults:
  - {at: 0s, node: gpu-1, kind: memory_ecc, cured_by: reset, returns: 1}
expect:
  - happens: {event: fault, outcome: returned, times: 1}
  - property: no-repair-loop
