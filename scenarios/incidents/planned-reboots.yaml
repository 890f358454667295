# After NVIDIA/NVSentinel#1701: planned reboots made 214 of 288 nodes report NVLink down.
version: 1
policy: nvsentinel
duration: 6h
fleet: "gpu-[001-288]"
faults:
  - {at: 1h, nodes: "gpu-[001-214]", kind: condition, name: nvlink_down, origin: shared, spread: 30m, lasts: 10m}
golden: summary
expect:
  - summary: {needless_repairs: 214}
  - {under: default, never: {event: transition}}
