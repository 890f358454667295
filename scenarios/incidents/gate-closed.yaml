# After kubernetes-sigs/karpenter#2739: two of four nodes down closed the gate for hours.
version: 1
policy: karpenter
duration: 8h
fleet: "n-[1-4]"
faults:
  - {at: 1h, nodes: "n-[1-2]", effect: dead, cured_by: reboot, reminds: never}
expect:
  - summary: {repairs: 0, unavailable_node_hours: 14}
  - {under: default, summary: {repairs: 2, unavailable_node_hours: "< 2"}}
