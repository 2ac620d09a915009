from tests.reports.test_periods_and_formats import on_terminal

BANK = "Assets:Bank:Checking"


def statuses(oled, end="2026-05-31"):
    rows = oled("report", "coverage", "--from", "2025-11-01", "--to", end).rows
    return {row["month"]: row["status"] for row in rows}


def test_proved_missing_and_unproven_months(oled, papers):
    files = [
        papers.bank("01-01", "01-31", "100.00", "01-05 -10.00 MOTH CAFE"),
        papers.bank("03-01", "03-31", "70.00", "03-05 -10.00 MOTH CAFE"),
        papers.csv("04-02 -1.00 OTTER", "04-30 -2.00 LUNA"),
    ]
    for path in files:
        oled("ingest", "run", path, "--account", BANK)
    expected = {"2026-01": "proved", "2026-02": "missing", "2026-03": "proved", "2026-04": "unproven"}
    assert statuses(oled) == expected | {"2026-05": "missing"}
    (file,) = oled("report", "coverage", "--month", "2026-01").row["files"]
    assert (oled.folder / file["document"]).read_bytes() == files[0].read_bytes()
    assert file["file_id"] in oled("report", "coverage", "--csv", json=False).stdout
    assert "███ ··· ███ ▒▒▒" in on_terminal(oled, "report", "coverage")
    oled.append(f"2026-05-01 close {BANK}\n")
    assert statuses(oled) == expected


def test_statements_that_straddle_months(oled, papers):
    oled("ingest", "run", papers.card("01-15", "02-14", "0.00", "01-20 -10.00 MOTH CAFE"))
    assert statuses(oled, "2026-02-28") == {"2026-01": "proved", "2026-02": "missing"}
    oled("ingest", "run", papers.card("02-15", "03-14", "10.00", "02-20 -10.00 MOTH CAFE"))
    february, march = oled("report", "coverage", "--from", "2026-02-01", "--to", "2026-03-31").rows
    assert (february["status"], len(february["files"])) == ("proved", 2)
    assert (march["proved_days"], march["missing_days"]) == (14, 17)


def test_what_was_written_before_the_first_statement_is_unproven(oled, papers):
    oled("ingest", "run", papers.bank("01-01", "01-31", "100.00", "01-05 -10.00 MOTH CAFE"), "--account", BANK)
    oled.append(f'2025-12-03 * "By hand"\n  {BANK} 0.00 USD\n  Equity:Opening\n')
    assert statuses(oled, "2026-01-31") == {"2025-12": "unproven", "2026-01": "proved"}
