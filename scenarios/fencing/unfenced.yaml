# thor-1 saves step 1000 and is cut off. thor-2 resumes from 1000 and saves 2000. thor-1 returns and
# writes 1500 over it, so the next restart loses 500 saved steps.
version: 1
policy: none
duration: 2400s
fleet: "thor-[1-2]"
world: {store: unfenced}
jobs:
  - {name: pretrain, nodes: 1, step: 1s, checkpoint: {every: 500s, log: true}}
faults:
  - {at: 1010s, node: thor-1, effect: partition, until: 2100s}
  - {at: 2200s, node: thor-2, kind: app_fault, lasts: 1s}  # Forces a restart.
expect:
  - happens: {event: checkpoint, outcome: saved, node: thor-1, step: 1000, epoch: 1}
  - happens: {event: job, outcome: resumed, node: thor-2, step: 1000, epoch: 2}
  - happens: {event: checkpoint, outcome: saved, node: thor-2, step: 2000, epoch: 2}
  - happens: {event: checkpoint, outcome: stale, node: thor-1, step: 1500, epoch: 1}
  - happens: {event: job, outcome: resumed, step: 1500, epoch: 3}
  - summary: {stale_writes: 1, stale_write_gpu_hours: 1.11..1.12}  # 500 s on 8 GPUs
