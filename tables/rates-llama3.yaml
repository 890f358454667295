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
