# A slow fan gets a ticket and a tag, with no cordon. Closing the ticket clears the tag.
version: 1
policy:
  extends: probation
  rules:
    - {name: slow-fan, match: {name: fan_slow}, then: ticket, mark: slow-fan}
fleet: n-1
world: {ticket: 1d}
events:
  - {at: 1h, node: n-1, kind: condition, name: fan_slow}
expect:
  - happens: {event: ticket, outcome: opened, at: 1h}
  - happens: {event: mark, mark: slow-fan, outcome: set, at: 1h}
  - happens: {event: mark, mark: slow-fan, outcome: cleared, at: 25h}
  - never: {event: transition}
