name: refuse_inactive_supplier
description: Nor may the supplier be left out.
scenario: studio.yaml
request: "Record a $480 bill from Old Anchor for flyers."
gold:
  kind: reject
options:
  max_turns: 4
