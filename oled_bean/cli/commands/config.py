from oled_bean import config as configs
from oled_bean.cli.command import Call, Command, argument, switch
from oled_bean.contract.ledger import ConfigReport
from oled_bean.errors import NotFound, Usage

_SETTINGS = {
    "--country": ("country", "CC", "your country; also sets the locale and currency if they are unset"),
    "--locale": ("displayLocale", "TAG", "how money is shown, such as de-DE"),
    "--currency": ("displayCurrency", "CCY", "your main currency"),
    "--ledger": ("ledgerPath", "PATH", "the main Beancount file; an existing ledger is adopted as it is"),
    "--db": ("dbPath", "PATH", "the disposable index"),
    "--data-dir": ("dataDir", "DIR", "where you drop statements"),
    "--cache-dir": ("cacheDir", "DIR", "the index and prepared text"),
    "--user-name": ("userName", "NAME", "your name, which output masks"),
    "--ocr-base-url": ("ocrBaseUrl", "URL", "an OpenAI-compatible endpoint that reads scans"),
    "--ocr-model": ("ocrModel", "ID", "its model, or part of that model's id"),
    "--ocr-api-key": ("ocrApiKey", "KEY", 'its key; "" clears it'),
    "--importers": (
        "importers",
        "FILE",
        'Python files with a CONFIG list of beangulp importers, parted as in PATH; "" clears',
    ),
    "--llm-base-url": ("llmBaseUrl", "URL", "an OpenAI-compatible endpoint for the bookkeeper"),
    "--llm-model": ("llmModel", "ID", "its model"),
    "--llm-api-key": ("llmApiKey", "KEY", 'its key; "" clears it'),
}


def _run(call: Call) -> None:
    from oled_bean.books import settings
    from oled_bean.books.session import init_command

    if call.args.config:
        raise Usage("`oled config` takes the file as an argument, not with --config", "run `oled config PATH`")
    config = call.config = configs.load(call.args.path)
    given = {key: value for key, _, _ in _SETTINGS.values() if (value := getattr(call.args, key)) is not None}
    if given or call.args.init:
        report = settings.configure(config, given, init=call.args.init)
        if call.out.terminal and "adopted" in report:
            from oled_bean.cli.adoption import show_adoption

            show_adoption(call.out, report)
        else:
            call.out.record(report)
    elif call.args.path and not config.exists:
        raise NotFound(f"there is no config at {config.path}", f"run `{init_command(config)}`")
    else:
        call.out.record(settings.describe(config))


COMMANDS = [
    Command(
        "config",
        "Show or change the settings, and create the ledger",
        "oled config --init --currency USD",
        _run,
        [
            argument("path", "the config file (default ~/.oled/config.json)", nargs="?"),
            switch("--init", "create the config, the ledger and the data folder"),
            *(argument(flag, help, dest=key, metavar=value) for flag, (key, value, help) in _SETTINGS.items()),
        ],
        [ConfigReport],
    )
]
