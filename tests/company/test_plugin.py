def test_a_ledgers_own_metadata_is_left_alone(oled):
    own = '  question: "why?"\n  branch: "High St"\n  journal: "Sales"\n  settles: "the bet"\n'
    oled.append(f'2026-01-01 open Assets:Cash\n2026-01-02 * "Mine"\n{own}  Assets:Cash 0 USD\n')
    assert oled.errors() == []
    oled.append('2026-01-03 * "Ours"\n  id: "tx:1"\n  question: "why?"\n  Assets:Cash 0 USD\n')
    oled.append('2026-01-04 * "Mangled"\n  question: "cn:12 why?"\n  Assets:Cash 0 USD\n')
    assert [error.partition(":")[0] for error in oled.errors()] == ["Malformed question"] * 2
