# One Xid 63 is nothing, and neither is one each on several GPUs; a trend on one GPU over days is.
version: 1
policy:
  extends: probation
  rules:
    - {name: degraded, match: {xid: [92, 119, 120]}}
    - name: remap-trend
      match: {xid: 63}
      count: {distinct: day, per: gpu, at_least: 3, within: 7d}
      class: degraded
fleet: "n-[1-2]"
events:
  - {at: 1h, node: n-1, kind: xid, code: 63, gpu: 0, every: 1m, times: 5}
  - {at: 2d, node: n-1, kind: xid, code: 63, gpu: 1}
  - {at: 4d, node: n-1, kind: xid, code: 63, gpu: 2}
  - {at: 1h, node: n-2, kind: xid, code: 63, gpu: 5, every: 2d, times: 3}
expect:
  - happens: {event: verdict, rule: remap-trend, node: n-2, gpu: 5, at: 4d1h}
  - final: {n-1: Healthy, n-2: Cordoned}
