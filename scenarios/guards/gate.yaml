# A gate allows no repair at all while more than its limit are unhealthy. Karpenter's is 20%, rounded
# up, so 3 of 11; EKS first waits 10 min for a GPU fault.
version: 1
policy: karpenter
duration: 6h
fleet: "n-[01-11]"
events:
  - {at: 0h, nodes: "n-[01-03]", kind: xid, code: 48}
  - {at: 3h, nodes: "n-[04-07]", kind: xid, code: 48}
operator:
  - {at: 5h, do: remove, node: n-07}
expect:
  - happens: {event: transition, to: Draining, at: 10m, times: 3}
  - never: {event: transition, after: 3h, before: 4h59m}
  - happens: {event: transition, to: Draining, at: 5h, times: 3}
