# What the prose label of a recorded outage stands for. The first entry that fits applies, and
# letter case is ignored. An outage that fits none stays unclassified. To change the table, give
# entries of your own with `--labels FILE` or a scenario's `labels:`; they are tried first.
#
# The mapping is model-labelled, from the labels in the InfiniteHBD trace (Shou et al.) and the
# GWDG incident list (Bidollahkhani, Nordsiek and Kunkel), and from the reasons that Slurm gives.

# Planned work
- label: ["change: *", "test: temporarily offline", "*maintenance*", "planned*"]
  kind: condition
  name: planned_maintenance

# Xids of broken hardware, as a health check quotes them. Any other Xid is a `gpu_error` below,
# since it was bad enough to take the node out.
- {label: ["*sxid*"], kind: condition, name: gpu_error}
- {label: ["*xid 48*", "*xid48*", "*xid_48*", "*xid=48*", "*xid: 48*", "*xid (*): 48*"], kind: xid, code: 48}
- {label: ["*xid 64*", "*xid64*", "*xid_64*", "*xid=64*", "*xid: 64*", "*xid (*): 64*"], kind: xid, code: 64}
- {label: ["*xid 74*", "*xid74*", "*xid_74*", "*xid=74*", "*xid: 74*", "*xid (*): 74*"], kind: xid, code: 74}
- {label: ["*xid 79*", "*xid79*", "*xid_79*", "*xid=79*", "*xid: 79*", "*xid (*): 79*"], kind: xid, code: 79}
- {label: ["*xid 95*", "*xid95*", "*xid_95*", "*xid=95*", "*xid: 95*", "*xid (*): 95*"], kind: xid, code: 95}
- {label: ["*xid 119*", "*xid119*", "*xid_119*", "*xid=119*", "*xid: 119*", "*xid (*): 119*"], kind: xid, code: 119}
- {label: ["*xid 120*", "*xid120*", "*xid_120*", "*xid=120*", "*xid: 120*", "*xid (*): 120*"], kind: xid, code: 120}

# GPUs
- {label: ["*sbe*single bit*", "*single?bit ecc*"], kind: xid, code: 92}
- {label: ["*double?bit*", "*gpu dbe*"], kind: xid, code: 48}
- {label: ["*gpu*ecc*", "*uncorrectable ecc*"], kind: memory_ecc}
- label: ["*fell of*bus*", "*fallen off*bus*", "*off the bus*", "*gpu lost*", "*lost gpu*",
          "*gpu device not found*", "*gpu handle*", "*gres/gpu count*"]
  kind: off_bus
- {label: ["*remap*fail*"], kind: condition, name: gpu_row_remap_failure}
- {label: ["*gpu temperature*", "*thermal*"], kind: condition, name: gpu_hw_thermal_slowdown_active}
- {label: ["*pci*link width*"], kind: condition, name: pcie_link_degraded}
- {label: ["*p2p bandwidth*"], kind: condition, name: gpu_bandwidth_low}
- {label: ["*silent data corruption*"], kind: condition, name: silent_data_corruption}
- label: ["*nvidia-smi timeout*", "*gpu timeout*", "*gpus uncooperative*"]
  kind: condition
  name: gpu_unresponsive
- label: ["*gpu xid*", "*xid *", "*xid:*", "*gpu*unknow* error*", "*gpu error*", "*gpus error*",
          "*gpu problem*", "*gpu failed*", "*gpus failed*"]
  kind: condition
  name: gpu_error

# The network
- {label: ["*link down*", "*nic lost*"], kind: condition, name: infiniband_down}
- {label: ["*link speed low*"], kind: condition, name: infiniband_degraded}
- {label: ["*gid error*"], kind: condition, name: nic_misconfigured}

# The rest of the machine
- {label: ["power supply*", "psu *"], kind: condition, name: power_supply_failed}
- {label: ["fan: *", "fan *"], kind: condition, name: fan_failed}
- {label: ["*machine check*"], kind: condition, name: fatal_platform_error}
- {label: ["motherboard*", "riser card*", "raid card*", "cpu: *"], kind: condition, name: board_failed}
- {label: ["stress test fail*"], kind: condition, name: stress_test_failed}

# Software
- {label: ["*fs readonly*", "*read-only file*"], kind: condition, name: read_only_filesystem}
- {label: ["*disk fs error*"], kind: condition, name: filesystem_error}
- {label: ["*firmware mismatch*"], kind: condition, name: firmware_mismatch}
- {label: ["*kernel panic*", "system crash*"], kind: condition, name: kernel_panic}
- {label: ["*kubelet*"], kind: condition, name: kubelet_down}
- {label: ["*not responding*"], kind: condition, name: host_unresponsive}
- {label: ["*unexpectedly rebooted*"], kind: condition, name: unexpected_reboot}
- {label: ["*kill task failed*"], kind: condition, name: unkillable_process}
