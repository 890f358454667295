# A teaching model with known weak points: two quarantines stop all repair, counts that never
# expire condemn healthy nodes in time, a second switch restart goes unreported, late nodes starve.
version: 1
description: Count to find the culprit, then climb a ladder. A teaching model.

rules:  # Every rule counts a signal; the first whose condition holds decides.
  - name: hardware
    match: {kind: [memory_ecc, off_bus, outage]}
    then: repair
  - name: bad-job  # One job that faults on three nodes
    match: {kind: app_fault}
    count: {distinct: node, per: job, at_least: 3}
    then: blame-job
    report: once
  - name: bad-node  # One node on which three jobs fault
    match: {kind: app_fault}
    count: {distinct: job, per: node, at_least: 3}
    then: repair
  - name: fabric  # Three nodes of one switch that flap together
    match: {kind: link_flap}
    count: {distinct: node, per: link, at_least: 3, within: 5s}
    then: blame-link
    report: once

ladder: [reset, reboot, reimage]
test: burn_in
after_ticket: test
budget: {max_unavailable: 2, queue: fleet-order}
reconcile_every: 1s
