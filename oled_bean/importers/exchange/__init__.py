"""The formats that banks write for programs: OFX, QIF, MT940 and CAMT."""
