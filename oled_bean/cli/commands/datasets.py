from oled_bean.books import datasets
from oled_bean.cli.command import Call, Command, argument, paging
from oled_bean.contract.common import Page, Returned, page
from oled_bean.contract.tools import CountryDefaults, DatasetRow, InstitutionRow, NoiseWord
from oled_bean.datasets import COUNTRIES, KINDS
from oled_bean.errors import Usage


def _run(call: Call) -> None:
    args = call.args
    if args.name is None:
        if args.country is not None or args.kind is not None:
            raise Usage("--country and --kind need a dataset's name", "run `oled datasets institutions --country US`")
        names = datasets.catalogue()
        columns = {"name": "Dataset", "countries": "Countries", "rows": "Rows"}
        call.out.table(names, columns, Returned(type="summary", returned=len(names)))
        return
    found = datasets.rows(args.name, args.country, args.kind)
    rows = found[args.offset : args.offset + args.limit]
    columns = {key: key.title() for row in rows[:1] for key in row if key != "notes"}
    summary = page(len(found), len(rows), args.limit, args.offset)
    call.out.table(rows, columns, summary, f"No rows. There are data for {', '.join(COUNTRIES)}.")


COMMANDS = [
    Command(
        "datasets",
        "Show reference data: institutions, defaults and noise words",
        "oled datasets institutions --country TH --kind bank",
        _run,
        [
            argument("name", f"one of {', '.join(datasets.NAMES)}; without it, they are listed", nargs="?"),
            argument("--country", f"only this one of {', '.join(COUNTRIES)}", metavar="CC"),
            argument("--kind", f"only institutions of this kind: {', '.join(KINDS)}", choices=KINDS, metavar="KIND"),
            *paging(1000, 1000),
        ],
        [DatasetRow, InstitutionRow, CountryDefaults, NoiseWord, Returned, Page],
    )
]
