# The fault signals once, outlives its reboot and hides from the test. The policy has answered all
# that it was told.
version: 1
policy: default
duration: 7d
fleet: gpu-1
world: {missed_tests: {gpu-1: 1}}
faults:
  - {at: 0s, node: gpu-1, kind: off_bus, cured_by: person, reminds: never}
expect:
  - summary: {repairs: 1, missed_faults: 1}
  - property: faults-are-handled
