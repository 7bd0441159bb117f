"""Expands short forms, such as `score: int` for `score: {type: int}`, in place. The schema check reports errors."""

from gamedef.dsl.reading import nodes
from gamedef.dsl.reading.nodes import Entry, ErrorNode, Mapping, Node, Sequence, Text, is_empty, is_null, is_set, part

PHASE_KINDS = ("do", "choose", "chance", "phases", "check", "run")


def expand_short_forms(root: Mapping) -> None:
    if (players := root.entries.get("players")) and isinstance(players.value, Sequence):
        _wrap(players, "names")
    if teams := part(root, "players", "teams"):
        _make_lists(teams, *(team.key.text for team in nodes.entries(teams)))
    for option in nodes.entries(root.get("options")):
        _wrap(option, "default")
    for variable in nodes.entries(root.get("state")):
        _wrap(variable, "type")
        _make_lists(variable.value, "per")
    for mark in nodes.entries(part(root, "board", "legend")):
        _wrap(mark, "region")
    _make_lists(root.get("components"), "pieces", "neutral")
    for action in nodes.entries(root.get("actions")):
        _make_lists(action.value, "with", "when", "do")
    for measure in nodes.entries(root.get("measures")):
        _wrap(measure, "value", _is_set_of_values(measure.value))
        _make_lists(measure.value, "with")
    for key in ("setup", "turn", "end"):
        if entry := root.entries.get(key):
            _expand_phases(entry, are_rules=key == "end")
    for routine in nodes.entries(root.get("routines")):
        if _is_one_phase(routine.value):
            routine.value = Sequence([routine.value], routine.value.span)
        _expand_phases(routine)


def _is_one_phase(node: Node) -> bool:
    """Tells a phase from a variant's changes to named phases, whose values are all mappings or `null`."""
    return any(
        entry.key.text in PHASE_KINDS or not (isinstance(entry.value, Mapping) or is_null(entry.value))
        for entry in nodes.entries(node)
    )


def _is_set_of_values(node: Node) -> bool:
    """Tells `{a, b}` from a measure's keys that lack their colons."""
    words = {entry.key.text.replace(":", " ").partition(" ")[0] for entry in nodes.entries(node)}
    return is_set(node) and bool(words) and not words & {"with", "value"}


def _wrap(entry: Entry, key: str, even_a_mapping: bool = False) -> None:
    """`name: value` becomes `name: {key: value}`."""
    value = entry.value
    if even_a_mapping or not isinstance(value, Mapping | ErrorNode) and not is_null(value):
        entry.value = Mapping({key: Entry(Text(key, key, entry.key.span), value)}, value.span, flow=True)


def _make_lists(node: Node | None, *keys: str) -> None:
    """Under these keys, a single item becomes a list of one, and a missing value becomes an empty list."""
    for entry in nodes.entries(node):
        value = entry.value
        if entry.key.text not in keys or isinstance(value, Sequence | ErrorNode) or is_null(value):
            continue
        if is_empty(value) or isinstance(value, Mapping) and not value.entries and entry.key.text != "when":
            entry.value = Sequence([], value.span, flow=True)
        elif isinstance(value, Mapping) and is_set(value) and entry.key.text not in ("when", "do"):
            entry.value = Sequence([item.key for item in value.entries.values()], value.span, flow=True)
        else:
            entry.value = Sequence([value], value.span)


def _expand_phases(entry: Entry, are_rules: bool = False) -> None:
    """The value is a list of phases or end rules or, in a variant, a mapping of changes to them."""
    value = entry.value
    if is_empty(value):
        entry.value = Sequence([], value.span, flow=True)
    elif isinstance(value, Text) and value.text == "inherit":
        entry.value = Sequence([value], value.span)
    for phase in value.items if isinstance(value, Sequence) else [change.value for change in nodes.entries(value)]:
        if isinstance(phase, Mapping) and not are_rules:
            _make_lists(phase, "do", "choose", "chance", "check")
            if inner := phase.entries.get("phases"):
                _expand_phases(inner)


def list_links(root: Mapping) -> None:
    """Makes a graph's `links` a list. It runs after merging, since a variant may inherit its `grid`."""
    if isinstance(grid := part(root, "board", "grid"), Text) and grid.text == "graph":
        _make_lists(root.get("board"), "links")
