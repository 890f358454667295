# The story of epoch-checked-gap.yaml with conditional writes. The first writer wins, so it is the new
# copy that is refused; it restarts from what the old one saved, and nothing goes backwards.
version: 1
policy: none
duration: 2100s
fleet: "thor-[1-2]"
world: {store: conditional}
jobs:
  - {name: pretrain, nodes: 1, step: 1s, checkpoint: {every: 500s, log: true}}
faults:
  - {at: 1010s, node: thor-1, effect: partition, until: 1200s}
expect:
  - happens: {event: checkpoint, outcome: saved, node: thor-1, step: 1000, epoch: 1}
  - happens: {event: job, outcome: resumed, node: thor-2, step: 1000, epoch: 2}
  - happens: {event: checkpoint, outcome: stale, node: thor-1, step: 1500, epoch: 1}
  - happens: {event: checkpoint, outcome: refused, node: thor-2, epoch: 2}
  - happens: {event: job, outcome: resumed, step: 1500, epoch: 3}
  - summary: {stale_write_gpu_hours: 0}
