name: correction
description: Two actions that land together.
scenario: studio.yaml
setup:
  - date: 2026-05-06
    description: Phone bill
    branch_id: hq
    lines:
      - { account_code: "6150", side: debit, amount: 315 }
      - { account_code: "1010", side: credit, amount: 315 }
request: "The phone bill was really $351. Please correct it."
gold:
  - kind: reverse_journal
    reverse_journal: { entry_id: JE-0001 }
  - kind: post_journal
    post_journal:
      period_id: 2026-05
      currency: USD
      lines:
        - { account_code: "6150", side: debit, amount: 35100, branch_id: hq }
        - { account_code: "1010", side: credit, amount: 35100, branch_id: hq }
options:
  max_turns: 4
