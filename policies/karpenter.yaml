# An approximation of Karpenter's node auto repair on EKS, from its documented defaults. It replaces
# a node whose condition has lasted, without regard for its pods, unless much of the pool is
# unhealthy. Reprovisioning stands for the replacement.
version: 1
description: An approximation of Karpenter's documented node auto repair on EKS.

classes:
  - {name: replace, then: repair, lapses: true}

rules:
  - name: gpu
    match:
      - {kind: [memory_ecc, off_bus]}
      - {xid_action: [RESET_GPU, WORKFLOW_NVLINK_ERR, WORKFLOW_NVLINK5_ERR]}
      - {name: ["gpu_*", AcceleratedHardwareReady]}
    for: 10m
    class: replace
  - name: node
    match: [{kind: outage}, {name: [unreachable, "not*ready", "kernel*", "*filesystem*"]}]
    for: 30m
    class: replace

drain: {wait: none, timeout: 0s, on_timeout: evict}  # Disruption budgets do not hold it.
ladder: [reprovision]
test: quick  # Stands for the new node's readiness.

guards:  # No repair at all while more than a fifth of a pool is unhealthy.
  - {name: unhealthy-pool, kind: gate, limit: 20%, round: up, per: pool, holds: [cordon]}
