# Three quarantined nodes fill the reserve, and two cordoned nodes that wait for it fill the budget.
# If the budget also held the test after a ticket, neither side could ever move.
version: 1
policy: default
duration: 30d
fleet: "gpu-[1-5]"
world: {ticket: 2d}
faults:
  - {at: 0s, nodes: "gpu-[1-5]", kind: off_bus, cured_by: person}
golden: summary
expect:
  - final: {"gpu-[1-5]": Healthy}
  - property: no-silent-wait
