# A made-up tea merchant, for the benchmark's cases in Chinese.
company: { id: teashop, name: 山嵐茶行, timezone: Asia/Taipei, currency: TWD, retained_earnings_code: "3351" }
branches:
  - { id: hq, name: 台北本店 }
  - { id: tn, name: 台南分店 }
periods:
  - { id: 2026-04, start: 2026-04-01, end: 2026-04-30, status: closed }
  - { id: 2026-05, start: 2026-05-01, end: 2026-05-31, status: open }
accounts:
  - { code: "1101", name: 現金, type: asset }
  - { code: "1103", name: 銀行存款, type: asset, aliases: [轉帳, 扣款] }
  - { code: "1281", name: 進項稅額, type: asset, description: 付給廠商、日後可抵的營業稅 }
  - { code: "3351", name: 累積盈餘, type: equity }
  - { code: "4101", name: 茶葉銷售, type: revenue }
  - { code: "6102", name: 租金, type: expense, aliases: [店租] }
  - { code: "6106", name: 郵電費, type: expense, aliases: [電話費, 寬頻] }
  - { code: "6108", name: 廣告費, type: expense, aliases: [宣傳] }
  - { code: "6115", name: 交際費, type: expense, description: 送禮給客戶或請客戶吃飯 }
  - { code: "6199", name: 舊制雜項（停用）, type: expense, active: false }
