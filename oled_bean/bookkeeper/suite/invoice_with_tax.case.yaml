name: invoice_with_tax
description: Three lines, a rate and a counterparty.
scenario: studio.yaml
request: "Invoiced Juniper $2,000 for design work, plus 8% sales tax."
gold:
  kind: post_journal
  post_journal:
    period_id: 2026-05
    currency: USD
    counterparty_id: C-1
    lines:
      - { account_code: "1200", side: debit, amount: 216000, branch_id: hq }
      - { account_code: "4100", side: credit, amount: 200000, branch_id: hq }
      - { account_code: "2200", side: credit, amount: 16000, branch_id: hq }
options:
  max_turns: 4
