# An action that fails, or hangs past `action_timeout`, moves one rung up. A person may return a
# quarantined node to service by hand.
version: 1
policy: {extends: fleethealth, action_timeout: 1h}
fleet: n-1
world:
  hung_actions: {n-1: 1}
  failed_actions: {n-1: 2}
events:
  - {at: 0s, node: n-1, kind: off_bus}
operator:
  - {at: 1d, do: uncordon, node: n-1}
expect:
  - happens: {event: timeout, action: reset}
  - happens: {event: transition, from: Remediating, to: Remediating, times: 2}
  - happens: {event: transition, from: Remediating, to: Quarantined}
  - happens: {event: transition, from: Quarantined, to: Healthy, at: 1d}
