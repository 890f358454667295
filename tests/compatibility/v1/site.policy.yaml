version: 1
description: The short forms, over a policy that spells every setting out.
extends: spelled-out.policy.yaml
rules:
  - {name: no-action, remove: true}
  - {name: bad-job, before: gpu-fault, match: {kind: app_fault}, count: {distinct: node, per: job, at_least: 2, within: 1h}, then: blame-job}
  - {name: bad-link, match: {kind: link_flap}, count: {distinct: node, per: link, at_least: 2, within: 1m}, then: blame-link}
  - {name: hot, match: {kind: metric, name: heat}, above: 90, for: 5m, then: ticket}
  - {name: trial, match: {sxid: 20034}, then: page, shadow: true}
approval: {required: true, automatic: [{xid: 79}]}
budget: {max_unavailable: 25%}
probation: 2h
