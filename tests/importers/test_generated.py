"""Random layouts are read exactly or held, and tampering is always caught."""

import pytest

from oled_bean.importers.pages import ruled
from oled_bean.importers.read import objection, read
from tests.importers.generator import sample

FAMILIES = ("running", "sections", "card", "export")
SEEDS = range(24)


@pytest.mark.parametrize("family", FAMILIES)
def test_each_is_read_exactly_or_held(family):
    held = []
    for seed in SEEDS:
        made = sample(seed, family)
        reading = read(made.content(), "sample")
        if objection(reading):
            held.append(seed)
            continue
        (statement,) = reading.statements
        assert sorted((row.date, row.amount) for row in statement.rows) == made.expected, seed
        assert (statement.proof, statement.opening, statement.closing) == ("tied", made.opening, made.closing), seed
        assert (statement.kind == "card") == (family == "card"), seed
    assert len(held) <= len(SEEDS) // 10, held


@pytest.mark.parametrize("family", FAMILIES)
def test_a_changed_digit_or_a_missing_row_is_caught(family, monkeypatch):
    monkeypatch.setattr(ruled, "MOST_PAGES", 0)  # these have no ruled cells, and looking for them is slow
    for seed in SEEDS[:12]:
        made = sample(seed, family)
        for damaged in (made.corrupted(), made.shortened()):
            assert objection(read(damaged.content(), "sample")), seed
