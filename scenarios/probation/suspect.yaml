# A node is suspect while a signal has not yet lasted its time, and is cleared if the signal ends first.
version: 1
policy: {extends: probation, budget: {max_unavailable: 4}}
duration: 2h
fleet: "n-[1-4]"
events:
  - {at: 0s, node: n-1, kind: condition, name: gpu_row_remap_pending, until: 14m}
  - {at: 0s, node: n-2, kind: condition, name: gpu_row_remap_pending, until: 16m}
  - {at: 0s, node: n-3, kind: condition, name: gpu_nvlink_crc_flit_rate_high}
  - {at: 0s, node: n-4, kind: condition, name: gpu_hw_thermal_slowdown_active}
expect:
  - happens: {event: mark, mark: suspect, outcome: set, at: 0s, times: 4}
  - happens: {event: mark, mark: suspect, outcome: cleared, node: n-1, at: 14m}
  - never: {event: transition, node: n-1}
  - happens: {event: verdict, node: n-2, class: failing, at: 15m}
  - happens: {event: verdict, node: n-3, class: degraded, at: 30m}
  - happens: {event: verdict, node: n-4, class: degraded, at: 1h}
