version: 1
synthetic: true
policy: site.policy.yaml
seed: 7
start: 2025-03-04T00:00:00Z
timezone: Europe/Berlin
duration: 2d
fleet:
  - {nodes: "gpu-[1-8]", link: "leaf-[1-2]", nodes_per_link: 4, rack: r1, pool: train, labels: {row: a}}
  - {nodes: spare-1, link: leaf-2, gpus: 4, spare: true}
topology:
  - {switch: "leaf-[1-2]", uplinks: spine}
world:
  drain: 30s
  actions: {reboot: 8m}
  failed_tests: {gpu-1: 1}
  ticket: 4h
  people: {approve: 20m, hours: {days: mon-fri, from: "09:00", to: "17:00"}}
jobs:
  - {name: train, nodes: 3, work: 30h, checkpoint: {every: 1h, takes: 1m}, restart: 5m}
traces: [trace.jsonl]
events:
  - {at: 20h, nodes: "gpu-[5-6]", kind: link_flap}
faults:
  - {at: 33h, node: gpu-2, kind: memory_ecc, cured_by: reboot}
initial:
  nodes: [{nodes: gpu-7, state: Quarantined, until: 1h}]
operator:
  - {at: 30h, do: restart-controller, down: 1m}
expect:
  - happens: {event: verdict, blames: job, subject: batch}
  - never: {node: gpu-6, event: transition}
  - final: {gpu-2: Healthy}
  - summary: {repairs: ">= 3"}
