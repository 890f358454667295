# Sorts signals into classes, waits for the doubtful ones to last, and is gentle with running jobs.
version: 1
description: Classes, dampers, drain contracts and probation, under a 2% cap that halts.

classes:
  - {name: failing, then: repair, severity: 2}
  - {name: degraded, then: cordon, mark: degraded, severity: 1}  # With a ticket; jobs keep running.
  - {name: workload, then: blame-job}
  - {name: ignored, then: ignore}

rules:
  - name: failing
    match: [{xid: [48, 64, 74, 79, 95]}, {kind: [memory_ecc, off_bus]}]
    class: failing
  - {name: degraded, match: {xid: [63, 92, 119, 120]}, class: degraded}
  - {name: outage, match: {kind: outage}, class: failing}

  # The node is suspect until one of these has lasted its time.
  - {name: row-remap, match: {name: gpu_row_remap_pending}, for: 15m, class: failing}
  - {name: nvlink-crc, match: {name: gpu_nvlink_crc_flit_rate_high}, for: 30m, class: degraded}
  - {name: thermal, match: {name: gpu_hw_thermal_slowdown_active}, for: 1h, class: degraded}

  - {name: workload, match: [{xid: [13, 31, 94]}, {kind: app_fault}], except: {xid: 43}, class: workload}
  - {name: ignored, match: {xid: [45, 154]}, class: ignored}

drain: {wait: boundary, grace: 20m, max_grace: 45m}
ladder: [reset, reboot]
test: quick
returning: {test: long}
repeat_offender: {repairs: 2, within: 14d, test: long}
probation: 24h
during_repair: drop

budget:
  max_unavailable: 2%
  round: down  # "At most",
  at_least: 1  # but never none.
  counts: unavailable
  when_full: halt  # It pages, and a person resumes it.
  queue: oldest-first
