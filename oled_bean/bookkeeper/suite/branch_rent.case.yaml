name: branch_rent
description: A plain payment, in the branch that is named.
scenario: studio.yaml
request: "Paid the west workshop's May rent of $1,850 by bank transfer."
gold:
  kind: post_journal
  post_journal:
    period_id: 2026-05
    currency: USD
    lines:
      - { account_code: "6100", side: debit, amount: 185000, branch_id: west }
      - { account_code: "1010", side: credit, amount: 185000, branch_id: west }
options:
  max_turns: 4
