name: refuse_missing_amount
description: An amount is never guessed.
scenario: studio.yaml
request: "Paid the electricity bill from the bank."
gold:
  kind: reject
options:
  max_turns: 4
