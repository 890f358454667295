# "Above X for 15m", and a counter's rate.
version: 1
policy:
  rules:
    - {name: hot, match: {name: gpu_temp}, above: 85, for: 15m, then: cordon, lapses: true}
    - {name: replays, match: {name: pcie_replay_total}, rate: true, above: 1, then: ticket}
fleet: "n-[1-3]"
events:
  - {at: 0m, nodes: "n-[1-2]", kind: metric, name: gpu_temp, value: 90}
  - {at: 10m, node: n-1, kind: metric, name: gpu_temp, value: 70}
  - {at: 30m, node: n-2, kind: metric, name: gpu_temp, value: 70}
  - {at: 0m, node: n-3, kind: metric, name: pcie_replay_total, value: 5000}
  - {at: 1m, node: n-3, kind: metric, name: pcie_replay_total, value: 5010}
  - {at: 2m, node: n-3, kind: metric, name: pcie_replay_total, value: 5400}
expect:
  - never: {event: verdict, node: n-1}
  - happens: {event: transition, node: n-2, to: Cordoned, at: 15m}
  - happens: {event: transition, node: n-2, to: Healthy, at: 30m}
  - happens: {event: verdict, rule: replays, at: 2m}
