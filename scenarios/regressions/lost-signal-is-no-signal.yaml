# The fault's only signal is lost, so it has not signalled and the policy is not to blame.
version: 1
policy: default
duration: 7d
fleet: gpu-1
world: {delivery: {lost: 1}}
faults:
  - {at: 0s, node: gpu-1, kind: off_bus, cured_by: reboot, reminds: never}
expect:
  - summary: {signals: 0, missed_faults: 1}
  - property: faults-are-handled
