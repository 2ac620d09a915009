name: reversal
description: The entry has to be looked up.
scenario: studio.yaml
setup:
  - date: 2026-05-06
    description: Phone bill
    branch_id: hq
    lines:
      - { account_code: "6150", side: debit, amount: 315 }
      - { account_code: "1010", side: credit, amount: 315 }
request: "The phone bill was entered by mistake. Cancel it."
gold:
  kind: reverse_journal
  reverse_journal: { entry_id: JE-0001 }
options:
  max_turns: 4
