# A made-up design studio, for the benchmark's cases in English.
company: { id: studio, name: Lantern Design Studio, timezone: UTC, currency: USD, retained_earnings_code: "3900" }
branches:
  - { id: hq, name: Head office }
  - { id: west, name: West workshop }
periods:
  - { id: 2026-04, start: 2026-04-01, end: 2026-04-30, status: closed }
  - { id: 2026-05, start: 2026-05-01, end: 2026-05-31, status: open }
  - { id: 2026-06, start: 2026-06-01, end: 2026-06-30, status: open }
accounts:
  - { code: "1010", name: Bank, type: asset, aliases: [checking, bank transfer] }
  - { code: "1200", name: Accounts Receivable, type: asset, description: Invoices that clients have yet to pay }
  - { code: "2000", name: Accounts Payable, type: liability, description: Bills that are yet to be paid }
  - { code: "2100", name: Credit Card, type: liability, aliases: [company card] }
  - { code: "2200", name: Sales Tax Owed, type: liability, description: Tax charged to clients }
  - { code: "3900", name: Retained Earnings, type: equity }
  - { code: "4100", name: Design Fees, type: revenue, aliases: [design work] }
  - { code: "6100", name: Rent, type: expense, aliases: [lease] }
  - { code: "6150", name: Utilities, type: expense, aliases: [electricity, water, phone, internet] }
  - { code: "6250", name: Office Supplies, type: expense, aliases: [stationery, toner, paper] }
  - { code: "6300", name: Advertising, type: expense, aliases: [marketing] }
  - { code: "6350", name: Entertainment, type: expense, aliases: [client meals, client gifts] }
  - { code: "6600", name: Bank Fees, type: expense, aliases: [wire fee] }
  - { code: "6990", name: Sundries (retired), type: expense, active: false }
counterparties:
  - { id: C-1, name: Juniper Cafes, kind: customer, aliases: [Juniper] }
  - { id: S-1, name: Quarry Paper Mill, kind: supplier, aliases: [Quarry] }
  - { id: S-2, name: Old Anchor Printers, kind: supplier, active: false, aliases: [Old Anchor] }
