# After kubernetes-sigs/cluster-api#12904: 20% of 3 nodes rounded down to 0, so nothing was repaired.
version: 1
policy: {extends: karpenter, guards: [{name: unhealthy-pool, round: down}]}
duration: 1d
fleet: "n-[1-3]"
faults:
  - {at: 1h, node: n-1, kind: off_bus, cured_by: reboot, reminds: never}
expect:
  - happens: {event: blocked, limit: 0}
  - summary: {repairs: 0, unavailable_node_hours: 23}
  - {under: default, summary: {repairs: 1, unavailable_node_hours: "< 1"}}
