name: zh_phone_with_tax
description: Chinese, with tax included in the total.
scenario: teashop.yaml
request: "本店五月電話費 NT$2,100 已由銀行扣款，內含進項稅額 NT$100。"
gold:
  kind: post_journal
  post_journal:
    period_id: 2026-05
    currency: TWD
    lines:
      - { account_code: "6106", side: debit, amount: 2000, branch_id: hq }
      - { account_code: "1281", side: debit, amount: 100, branch_id: hq }
      - { account_code: "1103", side: credit, amount: 2100, branch_id: hq }
options:
  max_turns: 4
