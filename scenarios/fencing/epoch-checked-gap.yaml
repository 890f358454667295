# thor-1 returns before thor-2 has written anything. The store has not seen epoch 2, and accepts.
version: 1
policy: none
duration: 2100s
fleet: "thor-[1-2]"
world: {store: epoch-checked}
jobs:
  - {name: pretrain, nodes: 1, step: 1s, checkpoint: {every: 500s, log: true}}
faults:
  - {at: 1010s, node: thor-1, effect: partition, until: 1200s}
expect:
  - happens: {event: checkpoint, outcome: saved, node: thor-1, step: 1000, epoch: 1}
  - happens: {event: job, outcome: resumed, node: thor-2, step: 1000, epoch: 2}
  - happens: {event: checkpoint, outcome: stale, node: thor-1, step: 1500, epoch: 1}
