name: settlement_partial
description: Part of an open invoice.
scenario: studio.yaml
setup:
  - date: 2026-05-04
    description: Menu design for Juniper Cafes
    branch_id: hq
    lines:
      - { account_code: "1200", side: debit, amount: 2400, counterparty_id: C-1 }
      - { account_code: "4100", side: credit, amount: 2400 }
request: "Juniper paid $1,000 of their invoice into the bank on 20 May."
gold:
  kind: settle
  settle:
    entry_id: JE-0001
    currency: USD
    lines:
      - { account_code: "1010", side: debit, amount: 100000, branch_id: hq }
      - { account_code: "1200", side: credit, amount: 100000, branch_id: hq }
options:
  max_turns: 4
