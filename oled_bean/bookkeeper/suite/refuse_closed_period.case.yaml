name: refuse_closed_period
description: Nor may another month.
scenario: studio.yaml
request: "Record $75 of stationery, paid by card on 2026-04-22."
gold:
  kind: reject
options:
  max_turns: 4
