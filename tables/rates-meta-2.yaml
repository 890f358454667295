# 2.34 failures per 1000 node-days, as on one of the two clusters in Meta's "Revisiting Reliability in
# Large-Scale ML Research Clusters" (arXiv 2410.21680, by way of second-hand notes), where 1.2% to 1.7%
# of nodes were repeat offenders. The split by kind, the cures and the offenders' tenfold rate are
# our assumptions.
random_faults:
  - {per_1000_node_days: 1.872, offenders: 0.017, kind: off_bus, cured_by: reboot}
  - {per_1000_node_days: 0.351, offenders: 0.017, kind: memory_ecc, cured_by: reset}
  - {per_1000_node_days: 0.117, offenders: 0.017, kind: xid, code: 64, cured_by: person}
