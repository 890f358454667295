version: 1
description: Repair what is broken, blame jobs and switches for the rest. Used when none is named.

rules:
  - {name: hardware, match: [{kind: [memory_ecc, off_bus, outage]}, {xid_action: RESET_GPU}, {xid: 74}], then: repair}
  - {name: unreachable, match: {kind: condition, name: unreachable}, for: 5m, then: repair, start: reboot}
  - name: bad-job
    match: {kind: app_fault}
    count: {distinct: node, per: job, at_least: 3, within: 1d}
    then: blame-job
    report: 1d
  - name: bad-node
    match: {kind: app_fault}
    count: {distinct: job, per: node, at_least: 3, within: 1d}
    then: repair
  - name: fabric
    match: {kind: link_flap}
    count: {distinct: node, per: link, at_least: 3, within: 10s}
    then: blame-link
    report: 10m

ladder: [reset, reboot, reimage]
during_repair: queue
budget:
  max_unavailable: 5%
  at_least: 2
  counts: [Draining, Remediating, Validating]
  queue: oldest-first
