# A dead node and a partitioned one look the same to the control plane. A reboot cures both, and
# ends the old copy of the job before it can write.
version: 1
duration: 1h
fleet:
  - nodes: "n-[1-2]"
  - {nodes: "spare-[1-2]", spare: true}
world: {store: unfenced}
jobs:
  - {name: train, copies: 2, checkpoint: {every: 5m}}
faults:
  - {at: 605s, node: n-1, effect: dead, cured_by: reboot}
  - {at: 605s, node: n-2, effect: partition, cured_by: reboot}
expect:
  - happens: {event: job, outcome: resumed, at: 640s, epoch: 2, times: 2}  # 40 s after a heartbeat
  - happens: {event: verdict, rule: unreachable, at: 940s, times: 2}
  - summary: {stale_writes: 0}
  - final: {"n-[1-2]": Healthy}
