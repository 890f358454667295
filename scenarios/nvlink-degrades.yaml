# A node's NVLink degrades and spoils a training job, while the node logs nothing and passes every
# test. Only its metrics give it away. The story and its telemetry are synthetic.
#
# The same day, ignoring outliers:  fleetsim run scenarios/nvlink-degrades.yaml --policy fleethealth
version: 1
policy:
  extends: default
  rules:
    # No test can tell whether a reset has helped, so the node goes straight to a person.
    - {name: outlier, then: quarantine}
duration: 1d

fleet:
  - {nodes: "gpu-[01-17]", gpus: 8}

world:
  ticket: 4h

jobs:
  - {name: pretrain, nodes: 16, checkpoint: {every: 30m, takes: 2m}, restart: 10m}

telemetry:
  synthetic: {metrics: [gpu_duty_cycle, power, nvlink_bandwidth], every: 15s}

faults:
  # The first lanes go. That is harmless, and too small a difference to convict.
  - {at: 1h, node: gpu-07, name: nvlink_worn, effect: none, slips: 100%, signature: {nvlink_bandwidth: 0.92}}
  - {at: 3h, node: gpu-07, name: nvlink_degraded, effect: corrupts, slips: 100%, signature: {nvlink_bandwidth: 0.6}}

expect:
  - never: {event: outlier, before: 3h}
  - happens: {event: outlier, outcome: set, times: 1}
  - happens: {event: outlier, node: gpu-07, metric: nvlink_bandwidth, before: 3h10m}
  - happens: {event: transition, node: gpu-07, to: Draining}
  - happens: {event: fault, fault: nvlink_degraded, outcome: cured}
  - final: {"gpu-[01-17]": Healthy}
  # The job goes back to its last clean checkpoint, and no further.
  - summary: {spoiled_gpu_hours: "< 64", missed_faults: 0, needless_repairs: 0}
  # With no rule for outliers nothing acts, and the rest of the day's work is spoiled.
  - {under: fleethealth, never: {event: transition}, summary: {spoiled_gpu_hours: "> 2400"}}
