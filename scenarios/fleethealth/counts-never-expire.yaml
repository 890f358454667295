# Three jobs in three months condemn a healthy node, which forgets them when it passes its test. A
# blamed job is reported once, but its faults still count toward a node's three.
version: 1
policy: fleethealth
fleet: "n-[1-5]"
events:
  - {at: 0d, node: n-1, kind: app_fault, job: a}
  - {at: 30d, node: n-1, kind: app_fault, job: b}
  - {at: 90d, node: n-1, kind: app_fault, job: c}
  - {at: 91d, node: n-1, kind: app_fault, job: d}

  - {at: 92d, nodes: "n-[2-4]", kind: app_fault, job: buggy}
  - {at: 93d, node: n-5, kind: app_fault, job: e}
  - {at: 94d, node: n-5, kind: app_fault, job: buggy}
  - {at: 95d, node: n-5, kind: app_fault, job: f}
expect:
  - happens: {event: verdict, rule: bad-node, node: n-1, times: 1}
  - happens: {event: verdict, rule: bad-job, times: 1}
  - happens: {event: verdict, rule: bad-node, node: n-5, at: 95d}
