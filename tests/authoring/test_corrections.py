"""Wherever a message shows corrected text, typing that text in removes the mistake.

For a long batch, set GAMEDEF_MUTATIONS to the number of tries at each level.
"""

import os
import re
from difflib import SequenceMatcher
from random import Random

import pytest

from gamedef.dsl.diagnostics import Mistake
from gamedef.dsl.load import load_files
from gamedef.dsl.warnings import warnings_of
from tests.authoring.mutating import LEVELS
from tests.authoring.test_mutations import MARKET, whole_text
from tests.dsl.reading import test_mistakes as reading
from tests.dsl.reading.support import GAME as READING_GAME
from tests.pages import EXPLANATIONS, blocks
from tests.support import completed

TRIES = int(os.environ.get("GAMEDEF_MUTATIONS", 40))
SMALL_GAMES = ["tic_tac_toe", "pig", "kuhn_poker", "reversi", MARKET]
SHOWN = re.compile(
    r"(?:^|(?<=[,;:] ))(?:write|did you mean|quote it[,:](?: as in)?|put the text in quotes,|say w\w+(?: it is)?:"
    r"|an expression .* needs quotes:|put it in square brackets:|or call it) `([^`]+)`"
    r"(?=$|[?,;]| for that| alone| or `| in place of `(.+)`)"
)
# Text with blanks to fill in, or that needs other lines moved too.
PATTERN = re.compile(r"…|\.\.n$|\b[A-Z]{3,}\b|\bfor \w in |^[^\"']*: [|>]$")
TOKEN = re.compile(r"\w+|\S")


def diagnostics_of(text):
    try:
        return warnings_of(load_files([("game.yaml", text)]))
    except Mistake as error:
        return error.diagnostics


def unclosed(text):
    return text.count("(") - text.count(")")


def place_for(shown, found):
    """What a reader would replace: the text at the carets, or the stretch around them that is most like `shown`."""
    text, span = found.span.file.text, found.span
    if shown.startswith("- "):  # an item of a list
        return span.start - 2 * text.endswith("- ", 0, span.start), span.end
    if found.help.startswith("did you mean") or len(TOKEN.findall(shown)) == 1 or not re.search(r"\w|[\"']", shown):
        return span.start, span.end
    line_start = text.rfind("\n", 0, span.start) + 1
    tokens = list(TOKEN.finditer(text, line_start, (text + "\n").index("\n", span.end)))
    starts = {span.start, *(token.start() for token in tokens if 0 < span.start - token.start() < 110)}
    ends = {span.end, *(token.end() for token in tokens if 0 < token.end() - span.end < 110)}
    wanted = TOKEN.findall(re.sub("[\"']", "", shown))

    def likeness(place):
        written = TOKEN.findall(re.sub("[\"']", "", text[slice(*place)]))
        if abs(len(written) - len(wanted)) > 6:
            return -99, 0, 0
        curly = len(re.findall("[“”‘’]", text[slice(*place)]))
        plain = [token for token in written if token not in "“”‘’"]
        if re.search("[\"'|]", shown):
            return SequenceMatcher(None, plain, wanted).ratio(), curly, place[1] - place[0]
        same = [token for token in plain if token.isalnum() or "_" in token]
        return len(set(same) & set(wanted)) - len(set(same) - set(wanted)), 0, place[0] - place[1]

    places = [(start, end) for start in starts for end in ends]
    balanced = [place for place in places if unclosed(text[slice(*place)]) == unclosed(shown)]
    return max(balanced or places, key=likeness)


def corrections(text):
    """Each message that shows corrected text, with the file once that is typed in, and where it then stands."""
    for found in diagnostics_of(text):
        span, match = found.span, SHOWN.search(found.help)
        if span.file.text != text:
            continue
        if found.help.startswith("type straight quotes"):
            start, end = span.start, (text + "\n").index("\n", span.start)
            shown = re.sub("[“”„‘’]", '"', text[start:end])
        elif spaced := re.fullmatch("put a space after `(.+)`", found.help):
            start = text.index(spaced[1], span.start)
            end, shown = start + len(spaced[1]), spaced[1] + " "
        elif not match or PATTERN.search(match[1]):
            continue
        elif match[2]:
            start = text.index(match[2], span.start)
            end, shown = start + len(match[2]), match[1]
        else:
            (start, end), shown = place_for(match[1], found), match[1]
        before, after = text[:start], text[end:]
        if found.help.endswith("quote the whole value too"):
            left = max(before.rfind(mark) + len(mark) for mark in (": ", "[", ", "))
            right = re.search(r"[,}\]]", after).start()
            before, shown, after = before[:left], f'"{before[left:]}{shown}{after[:right]}"', after[right:]
        yield found, before + shown + after, range(len(before), len(before) + len(shown))


def failures(tried, only_mistake=False):
    """The corrections that do not work. Where there may be other mistakes, only the same one counts."""
    for found, mended, typed in tried:
        for left in diagnostics_of(mended):
            is_same = left.code == found.code and left.span.start in typed
            if is_same or only_mistake and left.severity == "error":
                yield f"{found}\nthen gives\n{left}"


GAME = """
board: {grid: square, size: [3, 3]}
components: {pieces: [mark]}
state: {n: int, c: cell, score: {type: int, per: player}}
"""


@pytest.mark.parametrize(
    "text",
    [
        "end: [{when: “line(mine, 3)”, winner: me}]",
        "end: [{when: ‘line(mine, 3)’, winner: me}]",
        "end: [{when: “line(mine, 3) or line(theirs, 3)”, winner: me}]",
        "actions: {go: {do: [“put(mark(me), a1)”]}}",
        "actions: {go: {with: “a in cells, b in cells”}}",
        "actions: {go: {about: “Stop, then wait”}}",
        'actions: {go: {about: Say "stop", then wait}}',
        'about: The rule: say "stop"',
        "about: The rule: it's a \\ or a /  # for now",
        'about: @home, say "stop"',
        "about: Reach square #9 to win",
        'about: Reach "square" #9 to win  # for now',
        "end:\n  - when: {a1, b1} & mine  # the corner\n    winner: me",
        "end:\n  - when: !full\n    winner: me",
        "end:\n  - when: “n > 3”\n    winner: me",
        "end: [{when: 'line(3, mine)', winner: me}]",
        "end: [{when: score > 3, winner: me}]",
        "end: [{when: me.score > 3, winner: me}]",
        "end: [{when: c.north, winner: me}]",
        "end: [{when: c + north, winner: me}]",
        *(
            f"actions:\n  go:\n    do: |\n      {statement}"
            for statement in [
                "put(a1, mark(me))",
                "put(mark, a1)",
                "put(mark-me, a1)",
                "n = cells.size",
                "n = (mine | theirs).size",
                "n = me.score",
                "n = score",
                "n = turns(1)",
                "c = c.north",
                "c = c + north",
                "c = A1",
                "score[c] = 1",
                "score[c if n else a1] = 1",
                "if c.empty: n = 1",
                "if c.empty == true: n = 1",
                "if c.neighbours: n = 1",
                "if (c if n else a1).empty: n = 1",
                "if full | (n > 1): n = 1",
                "if full && n: n = 1",
                "if n = 1: n = 2",
                "if n is 1: n = 2",
                "if n is not 1: n = 2",
                "if me == 'red': n = 2",
                "if n ≥ 1: n = 2",
                "n = (1]",
                "n = n / 2",
                "n++",
                "n--",
                "var x = 1",
            ]
        ),
    ],
)
def test_a_correction_makes_the_game_sound(text):
    text = completed(GAME + text)
    assert list(corrections(text)), [str(found) for found in diagnostics_of(text)]
    assert list(failures(corrections(text), only_mistake=True)) == []


def wrong_examples():
    return [
        block.text
        for page in EXPLANATIONS
        for block in blocks(page)
        if block.heading == "Wrong" and block.is_definition and page.stem[:2] not in ("E5", "E6", "E8", "W3")
    ]


def reading_mistakes():
    return [READING_GAME.replace(old, new.replace("§", ""), 1) for old, new, *_ in reading.CASES]


def mutations():
    for level, mutate in LEVELS.items():
        for seed in range(TRIES):
            rng = Random(f"{level} {seed}")
            yield mutate(whole_text(rng.choice(SMALL_GAMES)), rng)


@pytest.mark.parametrize(("source", "least"), [(wrong_examples, 15), (reading_mistakes, 15), (mutations, 5)])
def test_every_correction_removes_its_message(source, least):
    tried = [correction for text in source() for correction in corrections(text)]
    assert len(tried) >= least
    assert not (found := list(failures(tried))), "\n\n".join(found)
