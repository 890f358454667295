# Xids 48, 95 and 79 and a recorded outage are hardware; 13, 31 and 43 are application faults.
version: 1
policy: {extends: fleethealth, budget: {max_unavailable: 4}}
fleet: "n-[1-8]"
events:
  - {at: 1s, node: n-1, kind: xid, code: 48}
  - {at: 1s, node: n-2, kind: xid, code: 95}
  - {at: 1s, node: n-3, kind: xid, code: 79}
  - {at: 1s, node: n-4, kind: outage, name: no reason given, until: 5m}
  - {at: 2s, node: n-5, kind: xid, code: 13, job: sweep}
  - {at: 3s, node: n-6, kind: xid, code: 31, job: sweep}
  - {at: 4s, node: n-7, kind: xid, code: 43, job: sweep}
  - {at: 5s, node: n-8, kind: xid, code: 119}
expect:
  - happens: {event: verdict, rule: hardware, node: "n-[1-4]", times: 4}
  - happens: {event: verdict, blames: job, subject: sweep, at: 4s}
  - summary: {unmatched_signals: 1, repairs: 4}
