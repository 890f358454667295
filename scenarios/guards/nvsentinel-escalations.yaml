# Five serious Xids on one GPU in 24 h go to a person, with events within 3 min as one burst. So does
# the fifth repair in 7 days.
version: 1
policy: nvsentinel
fleet: [repeats, one-burst, often-repaired, "other-[1-7]"]
events:
  - {at: 0h, node: repeats, kind: xid, code: 119, gpu: 3, every: 4h, times: 5}
  - {at: 1h, node: one-burst, kind: xid, code: 119, gpu: 3, every: 20s, times: 6}
  - {at: 2h, node: often-repaired, kind: xid, code: 48, every: 30h, times: 5}
expect:
  - happens: {event: verdict, node: repeats, rule: repeated-xid, at: 16h}
  - never: {event: verdict, node: one-burst, rule: repeated-xid}
  - happens: {event: transition, node: often-repaired, from: Draining, to: Quarantined, at: 122h}
