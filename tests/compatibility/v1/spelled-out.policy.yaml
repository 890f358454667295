version: 1
classes:
  - {name: reboot, then: repair, start: reboot, severity: 1, lapses: true}
  - {name: reprovision, then: repair, start: reprovision, severity: 1, lapses: true}
  - {name: migrate, then: repair, start: migrate, severity: 1, lapses: true}
rules:
  - {name: request, match: {kind: request}, then: repair, approval: false}
  - name: off-the-bus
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
  - name: hung-host
    match: {name: ["kernel*deadlock", "frequent*restart", restart_loop]}
    class: reboot
  - {name: unreachable, match: {name: unreachable}, for: 5m, class: reboot}
  - name: scheduler-state
    match: {kind: condition, name: [slurm_down, slurm_drain]}
    then: mark
    mark: degraded
    lapses: true
  - name: outage
    match: {kind: outage}
    except: {name: ["infiniband*down", "*thermal*"]}
    class: reboot
  - name: no-action
    match: {}
    except:
      name: [unreachable, "infiniband*down", "infiniband*flap*", "*thermal*", "pcie*replay*"]
    then: mark
    mark: degraded
    lapses: true
ladder:
  - reboot
  - reprovision
  - {action: power_cycle, optional: true, once: true}
  - {action: migrate, needs: {severity: 2, within: 10d}, otherwise: reprovision}
test: long
returning: {within: never}
climb: {after: 2, within: 7d, same: alert}
repeat_offender: {repairs: 0, within: never, repair: true}
approval: {required: true, cordon: false}
drain: {wait: idle, grace: 20m, max_grace: 45m, timeout: 2h, on_timeout: evict}
action_timeout: 6h
cooldown: 30m
probation: 0s
during_repair: drop
after_ticket: test
budget:
  max_unavailable: 5%
  queue: oldest-first
  round: up
  at_least: 0
  per: fleet
  counts: [Draining, Remediating, Validating]
  only_automatic: false
  when_full: wait
  page_after: never
  on_reset: replay
guards:
  - {name: one-per-pool, limit: 1, per: pool, counts: [Draining, Remediating, Validating]}
  - {name: requests, limit: 2, counts: [Draining, Remediating, Validating], rules: request}
  - name: burst
    kind: breaker
    limit: 10%
    within: 1h
    at_least: 3
    counts: Draining
    holds: [cordon, drain]
    only_automatic: true
reconcile_every: 0s
report_blocked_after: 0s
