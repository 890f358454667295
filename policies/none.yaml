version: 1
description: Do nothing. The baseline that any policy should beat.

rules:
  - {name: everything, then: ignore}
