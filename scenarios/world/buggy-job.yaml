# A job with a bug faults wherever it lands. The job is blamed, and no node is touched.
version: 1
fleet: "n-[1-4]"
jobs:
  - {name: buggy, work: 1h, bug: {code: 13, after: 5m, times: 4}}
expect:
  - happens: {event: verdict, blames: job, subject: buggy, at: 15m}
  - happens: {event: job, outcome: finished}
  - summary: {repairs: 0, job_interruptions: 4}
