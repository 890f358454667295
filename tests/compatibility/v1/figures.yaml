version: 1
synthetic: true
policy: spelled-out.policy.yaml
duration: 60d
golden: summary
fleet:
  - {nodes: "gpu-[01-60]", link: leaf}
  - {nodes: "spare-[1-4]", link: leaf, spare: true}
world: {ticket: 1d, actions: {reboot: {fails: 5%}}}
jobs:
  - {name: train, copies: 3, nodes: 20, checkpoint: {every: 30m, takes: 30s}, restart: 10m}
fault_types:
  memory: {kind: memory_ecc, cured_by: reboot, returns: 20%}
random_faults:
  - {type: memory, per_1000_node_days: 6, offenders: 5%}
  - {kind: off_bus, per_1000_node_days: 2, shape: 0.7}
