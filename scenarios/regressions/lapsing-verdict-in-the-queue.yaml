# A verdict on the partition waits behind the reboot, and lapses. It must not have kept the verdict
# on the memory error out of the queue, since that fault signals only once.
version: 1
policy: default
duration: 1d
fleet: gpu-1
faults:
  - {at: 0s, node: gpu-1, effect: partition, lasts: 20m}
  - {at: 1m, node: gpu-1, kind: off_bus, cured_by: reset}
  - {at: 18m, node: gpu-1, kind: memory_ecc, cured_by: reset, reminds: never}
golden: summary
expect:
  - property: faults-are-handled
