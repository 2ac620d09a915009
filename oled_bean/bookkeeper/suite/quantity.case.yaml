name: quantity
description: The amount is a product, with cents.
scenario: studio.yaml
request: "Bought 3 toner cartridges at $42.50 each on the company card."
gold:
  kind: post_journal
  post_journal:
    period_id: 2026-05
    currency: USD
    lines:
      - { account_code: "6250", side: debit, amount: 12750, branch_id: hq }
      - { account_code: "2100", side: credit, amount: 12750, branch_id: hq }
options:
  max_turns: 4
