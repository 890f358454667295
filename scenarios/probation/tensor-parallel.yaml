# The same signal weighs more on a node that runs tensor-parallel work.
version: 1
policy:
  extends: probation
  budget: {max_unavailable: 2}
  rules:
    - name: nvlink-under-load
      before: nvlink-crc
      match: {name: gpu_nvlink_crc_flit_rate_high, job_labels: {parallelism: tensor}}
      for: 5m
      class: failing
duration: 1h
fleet: "n-[1-3]"
jobs:
  - {name: big, labels: {parallelism: tensor}, checkpoint: {every: 10m}}
  - {name: small, labels: {parallelism: data}, checkpoint: {every: 10m}}
events:
  - {at: 1m, nodes: "n-[1-2]", kind: condition, name: gpu_nvlink_crc_flit_rate_high, until: 20m}
expect:
  - happens: {event: verdict, node: n-1, class: failing, at: 6m}
  - never: {event: verdict, node: n-2}
