# A faulty health check reports Xid 48 on every node for four hours, and nothing is wrong with any.
# The budget is all that limits the harm. docs/tutorial.md sweeps it.
version: 1
synthetic: true
golden: summary
policy: probation
duration: 7d
fleet: [{nodes: "gpu-[001-400]"}]
world: {ticket: 2d}
workload: {}
faults:
  - {at: 1d, nodes: "gpu-[001-400]", spread: 30m, kind: xid, code: 48, origin: noise, every: 30m, lasts: 4h}
expect:
  - summary: {faults: 0, peak_out_of_service: 8}
