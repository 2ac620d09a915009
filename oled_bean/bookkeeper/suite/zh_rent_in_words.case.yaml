name: zh_rent_in_words
description: An amount in Chinese numerals.
scenario: teashop.yaml
request: "台南分店五月店租一萬八千元，已轉帳。"
gold:
  kind: post_journal
  post_journal:
    period_id: 2026-05
    currency: TWD
    lines:
      - { account_code: "6102", side: debit, amount: 18000, branch_id: tn }
      - { account_code: "1103", side: credit, amount: 18000, branch_id: tn }
options:
  max_turns: 4
