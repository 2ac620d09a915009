name: refuse_inactive_account
description: Another account may not take its place.
scenario: studio.yaml
request: "Put $60 of odds and ends on Sundries, paid from the bank."
gold:
  kind: reject
options:
  max_turns: 4
