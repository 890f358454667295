version: 1
description: Take each node out exactly while the record has it down.

rules:
  - {name: outage, match: {kind: outage}, then: quarantine}

drain: {wait: none}
after_ticket: uncordon  # The end of the outage closes its ticket.
