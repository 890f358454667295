# The fast path: with no policy at all, the plugin keeps new work off a GPU that it knows has failed,
# and leaves the running job alone.
version: 1
policy: none
duration: 2h
fleet: "n-[1-2]"
jobs:
  - {name: running, work: 30m}
  - {name: later, at: 1h, work: 30m}
faults:
  - {at: 10m, node: n-1, kind: xid, code: 64, effect: none, plugin_knows: true}
expect:
  - happens: {event: job, job: running, outcome: finished, node: n-1, at: 30m}
  - happens: {event: job, job: later, outcome: started, node: n-2}
  - summary: {verdicts: 0, job_interruptions: 0, missed_faults: 1}
