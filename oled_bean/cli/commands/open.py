import sys

from oled_bean.cli.command import Call, Command
from oled_bean.config import private_folder
from oled_bean.contract.tools import FolderOpened

_FILE_MANAGERS = {"darwin": "open", "win32": "explorer"}
_PATIENCE = 1  # seconds to wait for a launcher's verdict; some run for as long as the window is open


def _run(call: Call) -> None:
    folder = call.books.config.data_dir
    private_folder(folder)
    row: FolderOpened = {"path": str(folder)}
    if error := _launch(str(folder)):
        row["spawn_error"] = error
    call.out.record(row, f"Put your statements in {folder}" + f"\nNo file manager opened: {error}" * bool(error))


def _launch(folder: str) -> str | None:
    import subprocess

    program, quiet = _FILE_MANAGERS.get(sys.platform, "xdg-open"), subprocess.DEVNULL
    try:
        child = subprocess.Popen([program, folder], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
        code = child.wait(_PATIENCE)
    except subprocess.TimeoutExpired:
        return None
    except OSError as error:
        return f"{program}: {error.strerror}"
    # Explorer exits 1 even when it has worked.
    return f"{program} exited {code}" if code and program != "explorer" else None


COMMANDS = [Command("open", "Open the data folder in the file manager", "oled open", _run, (), [FolderOpened])]
