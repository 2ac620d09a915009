"""The pages in a real browser, against `oled fava`."""

from tests.fava.conftest import SAMPLES

HOSTILE = "<img src=x onerror=alert(1)><script>alert(2)</script>"


def test_a_question_is_answered_from_the_keyboard(oled, url, page):
    oled("ingest", "run", SAMPLES / "heron-card-2026-01.pdf")  # while Fava runs
    oled("accounts", "create", "--id", "Expenses:Treats", "--name", "Treats", "--type", "expense")
    csv = oled.config.data_dir / "wallet.csv"
    csv.write_text(f"Date,Description,Amount\n2026-01-14,ZORBLAX {HOSTILE},-9000.00\n")
    oled("ingest", "run")
    page.on("dialog", lambda dialog: 1 / 0)
    page.goto(url + "Review/")
    assert HOSTILE in page.inner_text("#oled-sheet mark")
    page.keyboard.type("trea")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.get_by_text("Moved 1 entry to Expenses:Treats").wait_for()
    assert oled.balances()["Expenses:Treats", "USD"] == 9000
    page.wait_for_function("document.querySelector('#oled-sheet img')?.naturalWidth > 0")

    before = oled("status").row["questions"]["open"]
    page.keyboard.press(">")
    page.get_by_text("It comes back on").wait_for()
    assert oled("status").row["questions"] == {"open": before - 1, "deferred": 1}


def test_a_refused_answer_is_corrected_on_its_own_question(oled, url, page):
    csv = oled.config.data_dir / "wallet.csv"
    csv.write_text("Date,Description,Amount\n2026-01-14,ZORBLAX,-90.00\n2026-01-15,QUUXLY,-5.00\n")
    oled("ingest", "run")
    page.goto(url + "Review/")
    page.locator("#oled-sheet mark").wait_for()
    page.keyboard.type("Expnses:Toys\n")
    page.get_by_text("Not saved").wait_for()
    assert page.input_value("#oled-answer") == "Expnses:Toys"
    page.fill("#oled-answer", "Expenses:Toys")
    page.keyboard.press("Enter")
    page.get_by_text("Moved 1 entry").wait_for()
    assert oled.balances()["Expenses:Toys", "USD"] == 90


def test_an_upload_is_ingested_and_a_held_one_shows_why(oled, url, page, tmp_path):
    page.goto(url + "Statements/")
    page.get_by_text("No statements yet").wait_for()
    page.wait_for_function("document.getElementById('oled-file').onchange !== null")
    page.set_input_files("#oled-file", SAMPLES / "kestrel-bank-2026-01.pdf")
    link = page.locator("td.proved a").get_attribute("href")
    assert "NORTHWIND LABS PAYROLL" in (oled.folder / "2026" / "2026-01.beancount").read_text()
    assert page.request.get(url + "Statements/" + link).body() == (SAMPLES / "kestrel-bank-2026-01.pdf").read_bytes()

    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "../../wallet.csv"));
        document.getElementById("oled").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, "Date,Description,Amount\n04/05/25,TEA,-1.00\n06/07/25,JAM,-2.00\n")
    retry = page.get_by_text("Try again with more to go on")
    room_after_favas_arrow = """node => parseFloat(getComputedStyle(node).paddingLeft)
        - parseFloat(getComputedStyle(node, "::before").left)"""
    assert retry.evaluate(room_after_favas_arrow) >= 12
    retry.click()
    assert "read two ways" in page.inner_text("#oled-state .notice")
    assert len(list(oled.config.data_dir.glob("*wallet.csv"))) == 1
    page.select_option("[name=date_order]", "dmy")
    page.get_by_role("button", name="Ingest").click()
    page.locator("td.unproven").first.wait_for()
    assert ("2025-05-04" in oled.text(), oled.errors()) == (True, [])
