# A store that checks epochs can go backwards: the job resumes from one replaced copy's checkpoint,
# and before it writes, a later replaced copy overwrites that with less work. It is the store's gap,
# and no broken invariant.
version: 1
policy: default
duration: 1h
fleet: [{nodes: "gpu-[1-4]", link: switch-1}]
world: {store: epoch-checked}
jobs:
  - {name: train, nodes: 3, checkpoint: {every: 30m, takes: 1m}}
fault_types:
  switch_outage: {kind: link_flap, every: 1m, effect: partition, origin: shared}
faults:
  - {at: 0s, link: switch-1, type: switch_outage, lasts: 3m}
  - {at: 31m, node: gpu-3, kind: xid, code: 74, effect: corrupts}
  - {at: 31m10s, link: switch-1, spread: 2s, type: switch_outage, lasts: 12m}
golden: summary
expect:
  - summary: {stale_writes: 2, stale_write_gpu_hours: "> 0"}
