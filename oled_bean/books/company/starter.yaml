# A small company's books. Save this, change what you like, and run `oled seed` on it as often as you need.
company:
  id: my-company
  name: My Company
  timezone: UTC # a period can be closed once it has ended here
  retained_earnings_code: "3900"

# The first is the default for statements. A bank account may name another with `branch_id`.
branches:
  - { id: hq, name: Head office }

# `oled seed --year 2026` adds a year's months. List other periods like this:
# periods:
#   - { id: 2026-Q1, start: 2026-01-01, end: 2026-03-31, status: open }

accounts:
  - { code: "1000", name: Cash, type: asset, aliases: [petty cash, till] }
  - { code: "1010", name: Bank, type: asset, aliases: [checking, current account, bank transfer] }
  - { code: "1200", name: Accounts Receivable, type: asset, description: Invoices that customers have yet to pay }
  - { code: "1300", name: Inventory, type: asset, aliases: [stock, goods for resale] }
  - { code: "1400", name: Input Tax, type: asset, description: Sales tax or VAT paid that can be claimed back }
  - { code: "1450", name: Prepaid Expenses, type: asset, description: Paid now for later months }
  - { code: "1500", name: Equipment, type: asset, description: Machines and furniture that last over a year }
  - { code: "1590", name: Accumulated Depreciation, type: asset }

  - { code: "2000", name: Accounts Payable, type: liability, description: Suppliers' bills that are yet to be paid }
  - { code: "2100", name: Credit Card, type: liability, aliases: [company card] }
  - { code: "2200", name: Output Tax, type: liability, description: Sales tax or VAT charged to customers }
  - { code: "2300", name: Wages Owed, type: liability, description: Net pay that has been earned and not paid }
  - { code: "2310", name: Payroll Withholdings, type: liability, description: Tax and insurance held back from pay }
  - { code: "2400", name: Customer Deposits, type: liability, aliases: [deferred revenue, paid in advance] }
  - { code: "2700", name: Loans, type: liability }

  - { code: "3000", name: Share Capital, type: equity, aliases: [owner's investment] }
  - { code: "3900", name: Retained Earnings, type: equity }

  - { code: "4000", name: Sales, type: revenue, description: Goods sold }
  - { code: "4100", name: Services, type: revenue, aliases: [consulting, fees earned] }
  - { code: "4900", name: Interest Earned, type: revenue }

  - { code: "5000", name: Cost of Goods Sold, type: expense }
  - { code: "6000", name: Wages, type: expense, aliases: [salaries, payroll] }
  - { code: "6100", name: Rent, type: expense, aliases: [lease, coworking] }
  - { code: "6150", name: Utilities, type: expense, aliases: [electricity, water, gas, phone, internet] }
  - { code: "6200", name: Software and Hosting, type: expense, aliases: [subscriptions, cloud] }
  - { code: "6250", name: Office Supplies, type: expense, aliases: [stationery, postage] }
  - { code: "6300", name: Advertising, type: expense, aliases: [marketing, promotion] }
  - { code: "6350", name: Entertainment, type: expense, aliases: [client meals, client gifts] }
  - { code: "6400", name: Travel, type: expense, aliases: [flights, hotels, taxis] }
  - { code: "6500", name: Professional Fees, type: expense, aliases: [accountant, lawyer] }
  - { code: "6550", name: Insurance, type: expense }
  - { code: "6600", name: Bank Fees, type: expense, aliases: [card processing, wire fee] }
  - { code: "6700", name: Depreciation, type: expense }
  - { code: "6800", name: Interest Paid, type: expense }
  - { code: "6900", name: Other Expenses, type: expense }

# Stand-ins, to be replaced by your own.
counterparties:
  - { id: C-001, name: First Customer, kind: customer }
  - { id: S-001, name: First Supplier, kind: supplier }
