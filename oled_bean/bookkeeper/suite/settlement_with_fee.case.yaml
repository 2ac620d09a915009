name: settlement_with_fee
description: A settlement with lines of its own.
scenario: studio.yaml
setup:
  - date: 2026-05-04
    description: Menu design for Juniper Cafes
    branch_id: hq
    lines:
      - { account_code: "1200", side: debit, amount: 2400, counterparty_id: C-1 }
      - { account_code: "4100", side: credit, amount: 2400 }
request: "Juniper paid their invoice in full by wire, and the bank kept a $15 fee."
gold:
  kind: settle
  settle:
    entry_id: JE-0001
    currency: USD
    lines:
      - { account_code: "1010", side: debit, amount: 238500, branch_id: hq }
      - { account_code: "6600", side: debit, amount: 1500, branch_id: hq }
      - { account_code: "1200", side: credit, amount: 240000, branch_id: hq }
options:
  max_turns: 4
