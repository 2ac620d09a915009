from oled_bean import config as configs
from oled_bean import skill
from oled_bean.cli.command import Call, Command, argument, switch
from oled_bean.contract.manual import Installed
from oled_bean.errors import Usage


def _run(call: Call) -> None:
    args = call.args
    if args.print:
        print(skill.text(), end="")
        return
    if args.dir is not None and (vars(args)["global"] or not args.dir):
        raise Usage("give either a folder with --dir, or --global", "for example `oled setup --dir .claude/skills`")
    folder = configs.absolute(args.dir or f"{'~' if vars(args)['global'] else '.'}/{skill.FOLDERS[0]}")
    row = skill.install(folder, force=args.force, dry_run=args.dry_run)
    verb = "Would install" if args.dry_run else "Installed"
    call.out.record(row, f"{verb} the skill in {row['installed'][0]['path']}.")


COMMANDS = [
    Command(
        "setup",
        "Install the skill that teaches an agent these commands",
        "oled setup --dir .claude/skills",
        _run,
        [
            argument("--dir", f"the agent's skills folder (default ./{skill.FOLDERS[0]})", metavar="PATH"),
            switch("--global", f"install under your home, in ~/{skill.FOLDERS[0]}"),
            switch("--force", "replace another version, or a copy that was edited"),
            switch("--print", "print the skill's Markdown instead"),
        ],
        [Installed],
        writes=True,
    )
]
