# After Together AI's node repair: the signals and their gentlest actions are from its
# documentation. It gives no figures for the persistence times, the budget, the cap on requests or
# the breaker, so those are our own.
version: 1
description: Evidence, approval and layered guards, with migration to spares.

classes:  # A recommendation lapses when its alert clears first. Severity 2 is a critical alert.
  - {name: reboot, then: repair, start: reboot, severity: 1, lapses: true}
  - {name: reprovision, then: repair, start: reprovision, severity: 1, lapses: true}
  - {name: migrate, then: repair, start: migrate, severity: 1, lapses: true}

rules:
  - {name: request, match: {kind: request}, then: repair, approval: false}

  - name: off-the-bus  # `start: power_cycle` tries the optional rung first.
    match: {kind: off_bus}
    then: repair
    start: migrate
    severity: 2
    lapses: true
  - name: infiniband
    match: {name: ["infiniband*down", "infiniband*flap*"]}
    for: 2m
    then: repair
    start: migrate
    severity: 2
    lapses: true
  - {name: slow-hardware, match: {name: ["*thermal*", "pcie*replay*"]}, for: 15m, class: migrate}

  - name: damaged-system
    match: {name: ["*fatal*", "read*only*filesystem*", "filesystem*read*only", "xfs*shutdown"]}
    class: reprovision

  - name: gpu-fault
    match:
      - {kind: memory_ecc}
      - {xid_action: [RESET_GPU, WORKFLOW_NVLINK_ERR, WORKFLOW_NVLINK5_ERR, CONTACT_SUPPORT]}
      - {name: gpu_row_remap_failure}
    class: reboot
  - {name: hung-host, match: {name: ["kernel*deadlock", "frequent*restart", restart_loop]}, class: reboot}
  - {name: unreachable, match: {name: unreachable}, for: 5m, class: reboot}  # Not-ready is no evidence.

  - name: scheduler-state  # Slurm's DOWN or DRAIN says nothing of the cause.
    match: {kind: condition, name: [slurm_down, slurm_drain]}
    then: mark
    mark: degraded
    lapses: true
  - name: outage
    match: {kind: outage}
    except: {name: ["infiniband*down", "*thermal*"]}
    class: reboot
  - name: no-action  # Nothing is dropped silently.
    except: {name: [unreachable, "infiniband*down", "infiniband*flap*", "*thermal*", "pcie*replay*"]}
    then: mark
    mark: degraded
    lapses: true

approval:
  required: true  # `automatic: [{xid: 79}, {node: "test-*"}]` waives it.
cooldown: 30m
drain: {wait: idle, timeout: 2h, on_timeout: evict}

ladder:
  - reboot
  - reprovision
  - {action: power_cycle, optional: true, once: true}
  - {action: migrate, needs: {severity: 2, within: 10d}, otherwise: reprovision}
climb: {after: 2, within: 7d, same: alert}
test: long

budget:
  max_unavailable: 5%
  counts: &repairing [Draining, Remediating, Validating]
  queue: oldest-first
guards:
  - {name: one-per-pool, limit: 1, per: pool, counts: *repairing}
  - {name: requests, limit: 2, rules: [request], counts: *repairing}
  - name: burst
    kind: breaker
    limit: 10%
    at_least: 3
    within: 1h
    counts: [Draining]
    holds: [cordon, drain]
    only_automatic: true
