name: gift
description: With no policy, the chart decides.
scenario: studio.yaml
request: "Sent a client a $90 gift basket, paid with the company card."
gold:
  kind: post_journal
  post_journal:
    period_id: 2026-05
    currency: USD
    lines:
      - { account_code: "6350", side: debit, amount: 9000, branch_id: hq }
      - { account_code: "2100", side: credit, amount: 9000, branch_id: hq }
options:
  max_turns: 4
