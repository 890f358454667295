# `short` passes the waiting `wide` because it ends before wide can start. `long` would delay it.
version: 1
fleet: "n-[1-4]"
jobs:
  - {name: first, nodes: 2, work: 2h}
  - {name: wide, nodes: 4, work: 1h}
  - {name: long, nodes: 2, work: 3h}
  - {name: short, nodes: 2, work: 1h}
expect:
  - happens: {event: job, job: short, outcome: started, at: 0s}
  - happens: {event: job, job: wide, outcome: started, at: 2h}
  - happens: {event: job, job: long, outcome: started, at: 3h}
  - summary: {lost_gpu_hours: 0, queue_wait_node_hours: 14}
