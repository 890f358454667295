# A spine restart makes every node below it flap. That is one verdict, not forty; a leaf that restarts
# by itself is still named by itself.
version: 1
duration: 2h
fleet:
  - {nodes: "a-[001-160]", link: "leaf-[01-40]", nodes_per_link: 4}
  - {nodes: "b-[01-16]", link: "leaf-[41-44]", nodes_per_link: 4}
topology:
  - {switch: "leaf-[01-40]", uplinks: spine-1}
  - {switch: "leaf-[41-44]", uplinks: spine-2}
  - {switch: "spine-[1-2]", uplinks: "core-[1-2]"}
faults:
  - {at: 10m, link: spine-1, kind: link_flap, spread: 4s, lasts: 30s}
  - {at: 1h, link: leaf-42, kind: link_flap, lasts: 30s}
golden: summary
expect:
  - happens: {event: verdict, before: 30m, times: 1}
  - happens: {event: verdict, blames: link, subject: spine-1}
  - happens: {event: verdict, blames: link, subject: leaf-42}
  - summary: {verdicts: 2, repairs: 0, faults: 0}
