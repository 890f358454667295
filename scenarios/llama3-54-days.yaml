# Synthetic. The spares and the job's checkpoint and restart times are our assumptions.
version: 1
synthetic: true
seed: 1
duration: 54d
golden: summary
description: One job on 2,048 nodes for 54 days, under the fault mix published for Llama 3.
fleet:
  - {nodes: "gpu-[0001-2048]", link: "leaf-[01-64]", nodes_per_link: 32}
  - {nodes: "spare-[01-32]", link: leaf-65, spare: true}
topology:
  - {switch: "leaf-[01-65]", uplinks: spine}
world:
  ticket: 2d
jobs:
  - {name: train, nodes: 2048, checkpoint: {every: 10m, takes: 5s}, restart: 5m}
# The Llama 3 fault mix (arXiv 2407.21783, by way of second-hand notes): 419 unplanned interruptions
# in 54 days on 2,048 nodes, counted at the end of each line. The counts are theirs; what each fault
# signals and what cures it are our assumptions.
random_faults:
  - {name: gpu, per_1000_node_days: 1.3383, kind: xid, code: 79, cured_by: reboot, survives: 0.3}  # 148
  - {name: hbm, per_1000_node_days: 0.651, kind: xid, code: 48, cured_by: reset, survives: 0.3}  # 72
  - {name: software, per_1000_node_days: 0.4883, kind: app_fault, lasts: 1s}  # 54
  - {name: network, per_1000_node_days: 0.3165, kind: link_flap, effect: kills, lasts: 2m}  # 35
  - {name: maintenance, per_1000_node_days: 0.2894, effect: dead, lasts: 2h}  # 32
  - {name: sram, per_1000_node_days: 0.1718, kind: xid, code: 95, cured_by: person}  # 19
  - {name: gsp, per_1000_node_days: 0.1537, kind: xid, code: 119, cured_by: reset}  # 17
  - {name: infiniband_down, per_1000_node_days: 0.0633, kind: outage, effect: kills, cured_by: person}  # 7
  - {name: nccl, per_1000_node_days: 0.0633, effect: kills, lasts: 1s}  # 7
  - {name: silent_data_corruption, per_1000_node_days: 0.0543, kind: outage, after: 2h, effect: corrupts}  # 6
  - {name: gpu_hw_thermal_slowdown_active, per_1000_node_days: 0.0543, kind: condition, speed: 0.7}  # 6
  - {name: other, per_1000_node_days: 0.1447, effect: dead, cured_by: reboot}  # 16
expect:
  - summary: {faults: 365..485}  # 419 in 54 days, the spares' share, and three standard deviations.
  - summary: {goodput: "> 0.9"}  # The paper reports effective training time above 90%.
  - {under: none, summary: {goodput: "< 0.2"}}
