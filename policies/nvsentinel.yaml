# An approximation of NVIDIA NVSentinel's documented defaults, not the product. It cordons on any
# fatal health event and has no cap: its one guard is a breaker that halts everything.
version: 1
description: An approximation of NVSentinel's documented defaults.

rules:
  - name: repeated-xid  # Five serious Xids on one GPU in a day need a person.
    match: &serious
      - {kind: [memory_ecc, off_bus]}
      - {xid_action: [RESET_GPU, WORKFLOW_NVLINK_ERR, WORKFLOW_NVLINK5_ERR, CONTACT_SUPPORT]}
    count: {per: gpu, at_least: 5, within: 24h, burst: 3m}
    then: quarantine
  - {name: restart-host, match: {kind: [off_bus, sxid]}, then: repair, start: reboot}
  - {name: reset-gpu, match: *serious, then: repair}
  - name: fatal-check
    match: {kind: condition, name: ["*nvlink*", "gpu_*", "Gpu*Watch", "infiniband*down"]}
    then: repair
    start: reboot
  - {name: outage, match: {kind: outage}, then: repair, start: reboot}

drain: {wait: idle}  # Users' pods may finish.
ladder: [reset, reboot]
test: quick  # Stands for the health checks that must pass before the uncordon.
repeat_offender: {repairs: 5, within: 7d, repair: false}

guards:
  - {name: breaker, kind: breaker, limit: 50%, round: up, within: 5m, on_reset: replay}
