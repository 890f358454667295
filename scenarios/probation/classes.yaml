# Failing is repaired; degraded is cordoned with a ticket while its job runs on; workload is charged to
# the job; ignored is only counted.
version: 1
policy: {extends: probation, budget: {max_unavailable: 4}}
duration: 1h
fleet: "n-[1-4]"
jobs:
  - {name: train, nodes: 1, checkpoint: {every: 30m}}
events:
  - {at: 1m, node: n-1, kind: xid, code: 119}
  - {at: 1m, node: n-2, kind: xid, code: 64}
  - {at: 1m, node: n-3, kind: xid, code: 94, job: other}
  - {at: 1m, node: n-4, kind: xid, code: 154}
expect:
  - happens: {event: ticket, node: n-1, outcome: opened}
  - happens: {event: transition, node: n-2, action: reset}
  - happens: {event: verdict, blames: job, subject: other}
  - final: {n-1: Cordoned, "n-[2-4]": Healthy}
  - summary: {signals: 4, unmatched_signals: 0, verdicts: 3, job_interruptions: 0}
