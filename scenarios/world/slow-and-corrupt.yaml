# A slow node slows its whole job. A corrupting node spoils the work done on it. Doing nothing pays
# for both until the end.
version: 1
duration: 1d
fleet:
  - nodes: "n-[1-4]"
  - {nodes: "spare-[1-2]", spare: true}
jobs:
  - {name: train, copies: 2, nodes: 2, checkpoint: {every: 30m, takes: 30s}, restart: 5m}
faults:
  - {at: 2h, node: n-1, kind: condition, name: gpu_hw_thermal_slowdown_active, speed: 0.5}
  - {at: 2h, node: n-3, kind: xid, code: 74, after: 1h, effect: corrupts}
expect:
  - summary: {goodput: "> 0.94", spoiled_gpu_hours: 16..24}
  - {under: none, summary: {goodput: "< 0.33", spoiled_gpu_hours: "> 340", missed_faults: 2}}
