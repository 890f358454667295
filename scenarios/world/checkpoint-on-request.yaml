# A drain asks the job for a checkpoint, so it moves to the spare with no work lost. A failure gives
# no such warning, and loses the work since the last checkpoint.
version: 1
duration: 3h
fleet:
  - nodes: "n-[1-2]"
  - {nodes: spare, spare: true}
jobs:
  - {name: train, nodes: 2, checkpoint: {every: 1h, takes: 2m}, restart: 10m}
events:
  - {at: 20m, node: n-1, kind: memory_ecc}
faults:
  - {at: 2h, node: n-2, kind: off_bus, cured_by: reboot}
expect:
  - happens: {event: job, outcome: left, at: 22m, step: 1200}
  - happens: {event: job, outcome: killed, at: 2h}
  - happens: {event: job, outcome: resumed, at: 2h, step: 4800}
  - summary: {needless_repairs: 1}
