- id: claimground
  name: claimground
  description: Check the scientific facts in text files against references.
  entry: claimground check
  language: python
  types_or: [markdown, rst, tex]
  require_serial: true # it spreads a long run over the cores itself
