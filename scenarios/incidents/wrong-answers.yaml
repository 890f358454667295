# After an operator's account: a node with a bad NVLink stayed ready and served wrong answers for most
# of a day. `probation` calls it degraded, and leaves its replica running.
version: 1
policy: probation
duration: 1d
fleet:
  - nodes: "n-[1-4]"
  - {nodes: spare, spare: true}
jobs:
  - {name: chat, kind: serving, nodes: 4, request: 30s, restart: 5m}
faults:
  - {at: 2h, node: n-2, kind: condition, name: gpu_nvlink_crc_flit_rate_high, effect: corrupts}
expect:
  - summary: {exposed_node_hours: 22, spoiled_gpu_hours: 176}
  - {under: default, summary: {exposed_node_hours: "< 0.25"}}
