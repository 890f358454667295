# The window includes its ends and counts each node's latest flap. A second restart goes unreported.
version: 1
policy: fleethealth
fleet:
  - {nodes: "n-[1-3]", link: switch}
events:
  - {at: 0s, node: n-1, kind: link_flap}
  - {at: 5s, node: n-2, kind: link_flap}
  - {at: 6s, node: n-3, kind: link_flap}
  - {at: 10s, node: n-1, kind: link_flap}
  - {at: 1h, nodes: "n-[1-3]", kind: link_flap}
expect:
  - happens: {event: verdict, blames: link, at: 10s}
  - summary: {verdicts: 1}
