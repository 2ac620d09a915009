name: gift_by_policy
description: The policy overrules the chart's alias.
scenario: studio.yaml
policy: "- Gifts to clients are advertising, never entertainment."
request: "Sent a client a $90 gift basket, paid with the company card."
gold:
  kind: post_journal
  post_journal:
    period_id: 2026-05
    currency: USD
    lines:
      - { account_code: "6300", side: debit, amount: 9000, branch_id: hq }
      - { account_code: "2100", side: credit, amount: 9000, branch_id: hq }
options:
  max_turns: 4
