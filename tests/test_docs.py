"""Runs what the manual shows. A page's blocks run in order, in a temporary folder with a copy of `definitions/`.

yaml            With a top-level `name` or `extends` it loads, with `examples` they pass, and otherwise it is YAML.
yaml wrong      As above, and it must fail.
python          Runs. A page's blocks share their names. With `>>>`, or as `pycon`, it is a doctest.
console         Each `$` line that calls gamedef runs. It succeeds, unless the lines below it show an error.
console exact   Also prints just the lines below it, where `…` stands for anything.
sh              Each call of gamedef names a real command and real flags, and is not run.

A first line `# file: NAME` saves a block for the later ones, and Python is then not run. Relative links must resolve.
"""

import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from urllib.parse import unquote

import click
import pytest
import yaml

import gamedef
from gamedef.authoring.example_file import EXAMPLE_KEYS, FILE_KEYS
from gamedef.authoring.examples import run_examples
from gamedef.cli import main
from gamedef.dsl.checking.attributes import BUILT_IN_CELL_ATTRIBUTES
from gamedef.dsl.checking.builtins.table import BUILTINS
from gamedef.dsl.checking.grids import DIRECTIONS
from tests.cli.driving import run
from tests.pages import MANUAL, ROOT, blocks, column, headings, prose, section

EXTRAS = {"pettingzoo", "gymnasium", "pyspiel", "open_spiel", "distributed", "dask"}
SHOWS_FAILURE = re.compile(r"^(error\b|FAILED)", re.MULTILINE)
each_page = pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.relative_to(ROOT).as_posix())


def check_yaml(block):
    path = Path(block.file or f"line_{block.line}.yaml")
    path.write_text(block.text, encoding="utf-8")
    with pytest.raises((gamedef.GamedefError, AssertionError)) if "wrong" in block.flags else nullcontext():
        if block.is_examples:
            failures = [str(failure) for verdict in run_examples(path) for failure in verdict.failures]
            assert not failures, "\n\n".join(failures)
        elif block.is_definition:
            gamedef.load(path, engine="interpreter").start()
        else:
            yaml.compose(block.text)


def check_python(block, names):
    if block.file:
        compile(block.text, block.file, "exec")
    elif block.text.startswith(">>>"):
        test = doctest.DocTestParser().get_doctest(block.text, names, "block", None, 0)
        assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed
        names.update(test.globs)
    else:
        needed = {module for module in EXTRAS if re.search(rf"\b(import|from) [\w.]*{module}", block.text)}
        for module in needed | ({"pyspiel"} if "adapters.openspiel" in block.text else set()):
            pytest.importorskip(module)
        exec(block.text, names)


def words_of(line):
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    return list(lexer)


def is_shell_sign(word):
    return bool(word) and not word.strip("();<>|&")


def check_console(block):
    for entry in re.split(r"^\$ ", block.text.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        line, _, shown = entry.partition("\n")
        words = words_of(line)
        if not gamedef_calls(words):
            continue
        status, output = run_line(line, words)
        assert status == 0 if not SHOWS_FAILURE.search(shown) else status in (1, 2), f"$ {line}\n{output}"
        if "exact" in block.flags:
            pattern = ".*".join(map(re.escape, tidy(shown).split("…")))
            assert re.fullmatch(pattern, tidy(output), re.DOTALL), f"$ {line}\n{output}"


def tidy(text):
    return "\n".join(line.rstrip() for line in text.strip("\n").split("\n"))


def run_line(line, words):
    if words[0] == "gamedef" and not any(is_shell_sign(word) or "*" in word for word in words):
        result = run(*words[1:])
        return result.exit_code, result.output
    prelude = f'gamedef() {{ {shlex.quote(sys.executable)} -m gamedef "$@"; }}; exec 2>&1 </dev/null; '
    done = subprocess.run(["sh", "-c", prelude + line], stdout=subprocess.PIPE, encoding="utf-8", timeout=300)
    return done.returncode, done.stdout


def gamedef_calls(words):
    """The arguments of each call of gamedef in a line of shell."""
    commands = [[]]
    for word in words:
        if is_shell_sign(word):
            commands.append([])
        elif commands[-1] or not re.match(r"\w+=", word):
            commands[-1].append(word)
    calls = []
    for command in commands:
        if command[:1] == ["gamedef"] or command[:1] in (["uvx"], ["uv"]) and command[1:2] != ["tool"]:
            calls += [command[at + 1 :] for at, word in enumerate(command) if word == "gamedef"][-1:]
    return calls


def check_flags(block):
    for line in block.text.replace("\\\n", " ").split("\n"):
        for arguments in gamedef_calls(words_of(line)) if "gamedef" in line else ():
            command, context = main, click.Context(main, **main.context_settings)
            if arguments and not arguments[0].startswith("-"):
                command = main.get_command(context, arguments[0])
                assert command, f"no such command: {line}"
            known = {flag for option in command.get_params(context) for flag in option.opts + option.secondary_opts}
            flags = {word.partition("=")[0] for word in arguments if re.match(r"--?[a-z]", word)}
            assert flags <= known, f"no such flag: {line}"


@each_page
def test_blocks(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "definitions", tmp_path / "definitions")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")])))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("COLUMNS", raising=False)
    names, failures = {"__name__": "manual"}, []
    checks = {"yaml": check_yaml, "console": check_console, "sh": check_flags, "bash": check_flags}
    checks |= dict.fromkeys(["python", "pycon"], lambda block: check_python(block, names))
    for block in blocks(page):
        if block.file:
            Path(block.file).write_text(block.text, encoding="utf-8")
        try:
            checks.get(block.language, len)(block)
        except (Exception, pytest.fail.Exception) as error:
            failures.append(f"{page.relative_to(ROOT)}:{block.line}: {type(error).__name__}: {error}")
    if failures:
        pytest.fail("\n\n".join(failures), pytrace=False)


def test_examples_in_the_tables_of_expressions(tmp_path):
    """Each is true at the start of the page's game, unless it is followed by "is a fault" or "is an error"."""
    page, path = ROOT / "docs" / "expressions.md", tmp_path / "game.yaml"
    path.write_text(next(block.text for block in blocks(page) if block.is_definition), encoding="utf-8")
    state = gamedef.load(path, engine="interpreter").start()

    def outcome(expression):
        try:
            return "" if state.eval(expression) is True else "is not true"
        except gamedef.RuleFault:
            return "is a fault"
        except gamedef.DefinitionError:
            return "is an error"

    examples = re.findall(r"`([^`]+)` ?(is a fault|is an error)?", "\n".join(column(page, "example")))
    assert examples and [(expression, outcome(expression)) for expression, _ in examples] == examples


def anchors(page):
    """As GitHub makes them."""
    found = []
    for _, title in headings(page):
        slug = re.sub(r"[^\w\- ]", "", re.sub(r"\[(.*?)\]\(.*?\)", r"\1", title).lower()).replace(" ", "-")
        found.append(next(name for name in (slug, *(f"{slug}-{n}" for n in range(1, 99))) if name not in found))
    return found


@each_page
def test_links(page):
    text = re.sub(r"`[^`\n]*`", "code", prose(page))
    broken = []
    for link in map("".join, re.findall(r'\]\(([^)\s]+)[^)]*\)|(?:src|href)="([^"]+)"', text)):
        if not re.match(r"[a-z]+:", link):
            path, _, anchor = unquote(link).partition("#")
            target = page.parent / path if path else page
            if not target.exists() or anchor and target.suffix == ".md" and anchor not in anchors(target):
                broken.append(link)
    assert broken == []


def index_entries():
    """The links of each name in the index."""
    page = ROOT / "docs" / "index.md"
    rows = zip(column(page, "name"), column(page, "what it is"), strict=True)
    return {name.strip("`"): re.findall(r"\]\((.+?)\)", links) for name, links in rows}


def names_in_schema(schema):
    """Every key, and every word that a key can be set to."""
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        yield from (word for word in schema.get("enum", ()) if isinstance(word, str) and word.isidentifier())
        for part in schema.values():
            yield from names_in_schema(part)


def test_the_index_has_every_name():
    dsl = ROOT / "gamedef" / "dsl"
    prelude = yaml.safe_load((dsl / "prelude.yaml").read_text(encoding="utf-8"))
    names = {
        *names_in_schema(json.loads(run("schema").stdout)),
        *re.findall(r'"([a-z]+)"', (dsl / "parsing" / "grammar.lark").read_text(encoding="utf-8")),
        *(signature.partition("(")[0] for signature in prelude["define"]),
        *(name for name, builtin in BUILTINS.items() if not builtin.prelude_only),
        *BUILT_IN_CELL_ATTRIBUTES,
        *(direction for directions in DIRECTIONS.values() for direction in directions),
        *FILE_KEYS,
        *EXAMPLE_KEYS,
    }
    assert names - index_entries().keys() == set()


def test_the_index_links_to_sections_that_mention_the_name():
    wrong = []
    for name, links in index_entries().items():
        for link in links:
            path, _, anchor = link.partition("#")
            page = ROOT / "docs" / path
            line, title = headings(page)[anchors(page).index(anchor)]
            code = " ".join([title, *re.findall(r"`([^`]+)`", section(page, line))])
            if name not in re.findall(r"\w+", code):
                wrong.append((name, link))
    assert wrong == []
