"""Finds a user's own bot by its name, `module:Class`."""

import importlib
import inspect
import os
import sys
import traceback

from gamedef.dsl.diagnostics import listing, printable, suggest
from gamedef.errors import UsageError
from gamedef.play.match import BotFactory


def names_a_class(who: str) -> bool:
    module, _, name = who.partition(":")
    return all(part.isidentifier() for part in (*module.split("."), name))


def load_user_bot(who: str) -> BotFactory:
    module_name, name = who.split(":")
    module = _import(module_name)
    found = getattr(module, name, None)
    if not isinstance(found, type):
        bots = [key for key, value in vars(module).items() if _can_choose(value)]
        hint = suggest(name, bots, f"its bots are {listing(bots)}") if bots else "it has no class with a `choose`"
        raise UsageError(f"there is no class `{name}` in `{module_name}`: {hint}")
    if not _can_choose(found):
        raise UsageError(f"`{who}` is not a bot: it needs a method `choose(self, view, history, moves)`")
    if found.__init__ is object.__init__:  # type: ignore[misc]
        return lambda game, player, rng: found()
    return found


def _can_choose(value: object) -> bool:
    return isinstance(value, type) and callable(getattr(value, "choose", None)) and not inspect.isabstract(value)


def _import(name: str) -> object:
    """Searches the current folder first, as `python -m` does. Afterwards it comes last, so that it hides no library."""
    folder = os.getcwd()
    sys.path.insert(0, folder)
    importlib.invalidate_caches()
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            fix = f"write `{name[:-3]}`, without `.py`" if name.endswith(".py") else "put it in the current folder"
            raise UsageError(f"there is no Python module `{name}`: {fix}") from None
        if isinstance(error, SyntaxError):
            file, line, cause = error.filename, error.lineno, error.msg
        else:
            (file, line, *_), cause = traceback.extract_tb(error.__traceback__)[-1], repr(error)
        raise UsageError(printable(f"the module `{name}` failed to load at {file}:{line}: {cause}")) from error
    finally:
        sys.path.remove(folder)
        if folder not in sys.path:
            sys.path.append(folder)
