# A drain waits for the job's safe boundary, for its grace: 20 min unless it declares one, and 45 min
# at most. Then the job is evicted and loses its unsaved work.
version: 1
policy: {extends: probation, budget: {max_unavailable: 4}}
duration: 2h
fleet:
  - nodes: "n-[1-4]"
  - {nodes: "spare-[1-4]", spare: true}
jobs:
  - {name: saves-soon, checkpoint: {every: 15m, takes: 1m}}
  - {name: saves-late, checkpoint: {every: 3h}}
  - {name: greedy, checkpoint: {every: 3h}, grace: 2h}
  - {name: chat, kind: serving, request: 90s}
events:
  - {at: 10m, nodes: "n-[1-4]", kind: xid, code: 64}
expect:
  - happens: {event: job, job: saves-soon, outcome: left, at: 16m}
  - happens: {event: job, job: saves-late, outcome: evicted, at: 30m, lost_gpu_hours: 4}
  - happens: {event: job, job: greedy, outcome: evicted, at: 55m}
  - happens: {event: job, job: chat, outcome: left, at: 11m30s}
