# Eight machines, 110 seconds, and four kinds of trouble. The story is synthetic.
# The policy has to tell a bad job and a bad switch from a bad node, and keep within its budget.
version: 1
policy:
  extends: fleethealth
  budget: {max_unavailable: 2}
duration: 110s

fleet:
  - {nodes: "thor-[1-5]", link: switch-25g, model: Jetson AGX Thor, gpus: 1}
  - {nodes: "spark-[1-2]", link: cable-200g, model: DGX Spark, gpus: 1}
  - {nodes: orin-nx-1, link: bench, model: Jetson Orin NX, gpus: 1}

# Repairs take seconds here, so that the whole story fits on a screen.
world:
  drain: 4s
  actions: {reset: 3s, reboot: 3s, reimage: 3s}
  tests: {burn_in: 3s}
  failed_tests: {thor-4: 3}

events:
  # One job faults on three nodes: blame the job, and drain nothing.
  - {at: 5s, node: thor-1, kind: app_fault, job: finetune-7b}
  - {at: 9s, node: thor-2, kind: app_fault, job: finetune-7b}
  - {at: 14s, node: thor-3, kind: app_fault, job: finetune-7b}

  # A reset cures a memory error. Nothing cures thor-4, which climbs the whole ladder.
  - {at: 20s, node: spark-1, kind: memory_ecc}
  - {at: 40s, node: thor-4, kind: off_bus}

  # The switch restarts, and its nodes flap together: blame the switch.
  - {at: 60s, node: thor-1, kind: link_flap}
  - {at: 61s, node: thor-2, kind: link_flap}
  - {at: 61s, node: thor-3, kind: link_flap}
  - {at: 62s, node: thor-5, kind: link_flap}

  # Two nodes fail at once. thor-4 still holds one of the two slots, so one of them waits.
  - {at: 80s, node: spark-2, kind: off_bus}
  - {at: 80s, node: orin-nx-1, kind: memory_ecc}

expect:
  - happens: {event: verdict, blames: job, subject: finetune-7b}
  - happens: {event: verdict, blames: link, subject: switch-25g}
  - never: {event: transition, node: "thor-[1-3,5]"}
  - happens: {event: blocked, node: orin-nx-1}
  - final: {thor-4: Quarantined, "spark-[1-2]": Healthy, orin-nx-1: Healthy}
  - summary: {peak_out_of_service: "<= 2"}
