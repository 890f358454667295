# Each signal starts at the gentlest action that can cure it. One with no action marks the node.
version: 1
policy: {extends: escalation, approval: {required: false}, guards: [{name: burst, remove: true}]}
fleet:
  - nodes: [gsp, dbe, deadlock, read-only, xfs, off-bus, infiniband, disk, slurm, unknown]
  - {nodes: "spare-[1-2]", spare: true}
events:
  - {at: 0h, node: gsp, kind: xid, code: 119}
  - {at: 2h, node: dbe, kind: xid, code: 48}
  - {at: 4h, node: deadlock, kind: condition, name: KernelDeadlock}
  - {at: 6h, node: read-only, kind: condition, name: ReadonlyFilesystem}
  - {at: 8h, node: xfs, kind: condition, name: XfsShutdown}
  - {at: 10h, node: off-bus, kind: xid, code: 79}
  - {at: 12h, node: infiniband, kind: condition, name: infiniband_down}
  - {at: 14h, node: disk, kind: condition, name: DiskPressure}
  - {at: 14h, node: slurm, kind: condition, name: slurm_drain}
  - {at: 14h, node: unknown, kind: xid, code: 9999}
expect:
  - happens: {event: transition, action: reboot, before: 5h, times: 3}
  - happens: {event: transition, action: reprovision, after: 6h, before: 9h, times: 2}
  - happens: {event: migration, after: 10h, times: 2}
  - happens: {event: mark, mark: degraded, outcome: set, at: 14h, times: 3}
  - summary: {repairs: 7, unmatched_signals: 0, scratch_wipes: 4}  # A reboot keeps scratch data.
