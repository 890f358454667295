# The story of unfenced.yaml, but the store has seen epoch 2 and refuses thor-1's write from epoch 1.
version: 1
policy: none
duration: 2400s
fleet: "thor-[1-2]"
world: {store: epoch-checked}
jobs:
  - {name: pretrain, nodes: 1, step: 1s, checkpoint: {every: 500s, log: true}}
faults:
  - {at: 1010s, node: thor-1, effect: partition, until: 2100s}
  - {at: 2200s, node: thor-2, kind: app_fault, lasts: 1s}  # Forces a restart.
expect:
  - happens: {event: checkpoint, outcome: saved, node: thor-1, step: 1000, epoch: 1}
  - happens: {event: job, outcome: resumed, node: thor-2, step: 1000, epoch: 2}
  - happens: {event: checkpoint, outcome: refused, node: thor-1, step: 1500, epoch: 1}
  - happens: {event: job, outcome: resumed, step: 2000, epoch: 3}
  - summary: {stale_writes: 0, refused_writes: 1, stale_write_gpu_hours: 0}
