"""Commands that the user is told to type, quoted for their system's shell."""

import os
import re
import shlex
import sys

_PLAIN_ON_WINDOWS = re.compile(r"[\w.:/\\-]+")


def command_line(command: str, path: str, *flags: str) -> str:
    """The line that runs one of gamedef's commands on a file."""
    program = os.environ.get("GAMEDEF_COMMAND", "gamedef")  # set by a checkout's script, which is not on PATH
    words = [program, command, f"./{path}" if path.startswith("-") else path, *flags]
    if sys.platform != "win32":
        return shlex.join(words)
    # Both cmd.exe and PowerShell take double quotes. `subprocess.list2cmdline` would leave `&` and `;` bare.
    return " ".join(word if _PLAIN_ON_WINDOWS.fullmatch(word) else f'"{word}"' for word in words)
