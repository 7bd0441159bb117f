"""Merges a variant (a file with `extends`) into its base, applying and removing each `null` and `inherit`."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import islice

from gamedef.dsl.diagnostics import MAX_SUGGESTIONS, Diagnostic, nearest, shortened, suggest
from gamedef.dsl.reading.cells import as_word, word_of_key
from gamedef.dsl.reading.nodes import (
    Document,
    Entry,
    ErrorNode,
    Mapping,
    Node,
    Path,
    Sequence,
    Text,
    entries,
    has_card_data,
    in_pack,
    is_empty,
    is_null,
    is_set,
    phases_root,
)
from gamedef.dsl.reading.short_forms import PHASE_KINDS

_SECTIONS_OF_NAMES = {
    ("options",), ("types",), ("state",), ("define",), ("actions",), ("board", "legend"), ("components", "dice"),
    ("components", "cards"), ("routines",), ("players", "teams"), ("measures",),
}  # fmt: skip
_EXPRESSION_KEYS = frozenset({"start", "shared", "ensure", "by", "when", "while", "times", "winner", "payoff"})
_MAX_SAME_NAME = 16  # phases of one name that a change may apply to; each gets its own copy


def _is_inherit(node: Node) -> bool:
    return isinstance(node, Text) and node.text == "inherit"


def _keys_are_names(path: Path) -> bool:
    return path in _SECTIONS_OF_NAMES or path[:1] == ("tables",)


def _list_by_name(path: Path) -> Path:
    """The path of the list, of phases or end rules, that holds this path. A variant may change its items by name."""
    return path[:1] if path[:1] == ("end",) else phases_root(path)


def _holds_expression(path: Path, node: Node) -> bool:
    if len(path) >= 2 and path[0] in ("define", "tables"):
        return True
    if in_pack(path) > 0:
        return in_pack(path) > 2
    if path[0] == "display":
        return isinstance(node, Mapping) and bool(node.entries)
    return path[-1] in _EXPRESSION_KEYS and not _keys_are_names(path[:-1])


def _match_key(path: Path, key: str) -> str:
    """What matches a variant's key to the base's: the key itself, or a `define`'s or routine's bare name."""
    return key.partition("(")[0].strip() if path in (("define",), ("routines",)) else key


def _is_other_kind_of_pack(base: Node | None, change: Mapping) -> bool:
    """Cards with data do not merge with attributes to combine."""
    if not has_card_data(base):
        return has_card_data(change)
    cards = {as_word(card.key.text) for card in entries(base)}
    lists = [entry for entry in entries(change) if not isinstance(entry.value, Mapping) and not is_null(entry.value)]
    return bool(lists) and not has_card_data(change) and not cards & set(map(as_word, change.entries))


def _named(phases: Sequence) -> Iterator[tuple[str, Sequence, Mapping]]:
    """Each named phase or rule at any depth, with the list that holds it."""
    for phase in phases.items:
        if isinstance(phase, Mapping):
            if isinstance(name := phase.get("name"), Text):
                yield name.text, phases, phase
            if isinstance(inner := phase.get("phases"), Sequence):
                yield from _named(inner)


class Merger:
    """Merges one file into the result of merging its bases. A file with no base is merged into an empty mapping."""

    def __init__(self, has_base: bool, report: list[Diagnostic], document: Document, read_pack: Callable[[Text], Node]):
        """`read_pack` gives the cards in a pack's CSV file, or the text itself if that names none."""
        self.has_base, self.report, self.read_pack = has_base, report, read_pack
        self.dropped, self.warnings = document.dropped, document.warnings

    def merge(self, base: Node | None, change: Node, path: Path) -> Node:
        if isinstance(change, Text):
            return self.read_pack(change) if in_pack(path) == 1 else change
        if isinstance(base, ErrorNode) and in_pack(path) == 1:
            return base
        if isinstance(change, Sequence):
            return self._list(base, change, path)
        holder = _list_by_name(path)
        if base is None and holder and path == holder and (self.has_base or not change.entries):
            base = Sequence([], change.span)
        if isinstance(base, Sequence) and holder and (path == holder or path[-1] == "phases"):
            return self._change_by_name(base, change, path)
        if path[0::2] in (("state", "seen_by"), ("actions", "seen_by")):  # a part of the base's could show a secret
            base = None
        if in_pack(path) == 1 and _is_other_kind_of_pack(base, change):
            base = None
        replaces = isinstance(base, Mapping) and path and (is_set(change) or is_set(base) and not is_empty(change))
        if not isinstance(base, Mapping) or replaces and _holds_expression(path, change if is_set(change) else base):
            base = Mapping({}, change.span, change.flow)
        return self.mapping(base, change, path)

    def mapping(self, base: Mapping, change: Mapping, path: Path) -> Mapping:
        by_word = in_pack(path) == 2 or in_pack(path) == 1 and (has_card_data(base) or has_card_data(change))
        match = word_of_key if by_word else partial(_match_key, path)
        known = {match(key): key for key in base.entries}
        if by_word and in_pack(path) == 1 and base.entries:
            self._warn_of_near_names(base, change)
        slots: dict[str, Entry] = dict(base.entries)  # by the base's key, so that a changed entry keeps its place
        for key, entry in change.entries.items():
            slot = known.pop(match(key), None)
            if not is_null(entry.value):
                value = self.merge(None if slot is None else base.get(slot), entry.value, (*path, key))
                # A bare name keeps the base's parameters of a routine, or its spelling of a card or a heading.
                is_bare = key == match(key) != slot and (by_word or path == ("routines",))
                written = base.entries[slot].key if slot is not None and is_bare else entry.key
                slots[key if slot is None else slot] = Entry(written, value)
            elif slot is not None:
                del slots[slot]
            elif not self.has_base and (path == ("actions",) or by_word and in_pack(path) == 1):
                # YAML libraries write `stop:` as `stop: null`.
                slots[key] = Entry(entry.key, Mapping({}, entry.key.span))
            elif _keys_are_names(path) or by_word:
                self._nothing_to_remove(entry, known, path)
        flow = change.flow if change.entries or not base.entries else base.flow
        return Mapping({entry.key.text: entry for entry in slots.values()}, change.span, flow)

    def _warn_of_near_names(self, base: Mapping, change: Mapping) -> None:
        """A variant that mistypes a card or an attribute adds a new one, and changes nothing."""
        cards = set(map(as_word, base.entries))
        headings = {as_word(entry.key.text) for card in entries(base) for entry in entries(card.value)}
        headings |= {"copies", "about"}
        new: list[tuple[Text, set[str], str]] = []
        for card in (card for card in entries(change) if isinstance(card.value, Mapping)):
            given = {as_word(entry.key.text): entry.key for entry in entries(card.value) if not is_null(entry.value)}
            if as_word(card.key.text) not in cards and "copies" not in given:
                new.append((card.key, cards, "card"))
            new += [(key, headings, "attribute") for word, key in given.items() if word not in headings]
        for key, known, noun in islice(new, max(0, MAX_SUGGESTIONS - len(self.warnings))):
            if close := nearest(as_word(key.text), sorted(known)):
                remedy = f"did you mean to change the base's `{close}`?" + " If not, give it `copies`" * (
                    noun == "card"
                )
                self.warnings.append(Diagnostic("W113", f"this adds a new {noun}, `{key.text}`", key.span, remedy))

    def _nothing_to_remove(self, entry: Entry, known: Collection[str], path: Path) -> None:
        name = _match_key(path, entry.key.text)
        self.dropped.add((*path, entry.key.text))
        remedy = "remove this entry; for no value, write `none`"
        if self.has_base:
            remedy = suggest(name, known, remedy) if len(self.report) < MAX_SUGGESTIONS else remedy
            self._error("E133", f"the base has no `{shortened(name)}` to remove", entry.key, remedy)
        else:
            self._error("E134", "`null` removes a key of the base, and this file extends nothing", entry.value, remedy)

    def _list(self, base: Node | None, change: Sequence, path: Path) -> Sequence:
        items: list[Node] = []
        inherited = False
        for at, item in enumerate(change.items):
            if is_null(item):
                self._error("E134", "`null` cannot be an item of a list", item, "remove it; for no value, write `none`")
            elif not _is_inherit(item):
                items.append(self.merge(None, item, (*path, at)))
            elif not self.has_base:
                self.dropped.add((*path, at))
                remedy = "add `extends: NAME` at the top, or remove it"
                message = "`inherit` stands for the base's items, and this file extends nothing"
                self._error("E134", message, item, remedy)
            elif inherited:  # repeating it would let a list grow exponentially along a chain of bases
                self._error("E134", "`inherit` is written twice in this list", item, "keep one")
            else:
                inherited = True
                items += self._inherited(base, item)
        return Sequence(items, change.span, change.flow)

    def _inherited(self, base: Node | None, item: Node) -> list[Node]:
        if isinstance(base, Mapping):
            if base.entries and not is_set(base):
                message = "the base has a mapping here, with no items to inherit"
                self._error("E134", message, item, "write the whole list")
                return []
            return [entry.key for entry in base.entries.values()]
        return [] if base is None else base.items if isinstance(base, Sequence) else [base]

    def _change_by_name(self, base: Sequence, changes: Mapping, path: Path) -> Sequence:
        noun = "end rule" if path[0] == "end" else "phase"
        places: dict[str, list[tuple[Sequence, Mapping]]] = {}
        for name, holder, phase in _named(base):
            places.setdefault(name, []).append((holder, phase))
        removals = [places.get(name, []) for name, entry in changes.entries.items() if is_null(entry.value)]
        removed = {phase for namesakes in removals for _, phase in namesakes}
        for holder in {holder for namesakes in removals for holder, _ in namesakes}:
            holder.items = [phase for phase in holder.items if phase not in removed]
        # Inner phases first, so that an outer phase's `inherit` takes them as changed.
        order = {name: at for at, name in enumerate(places)}
        for name, entry in sorted(changes.entries.items(), key=lambda item: -order.get(item[0], 0)):
            if name not in places:
                self._no_such_name(entry.key, places, noun, path)
            elif is_null(entry.value) or isinstance(entry.value, ErrorNode):
                continue
            elif not isinstance(entry.value, Mapping):
                remedy = f"write the keys to change, as in `{shortened(name)}: {{when: …}}`, or `null` to remove it"
                message = f"a change to the {noun} `{shortened(name)}` must be a mapping"
                self._error("E135", message, entry.value, remedy)
            elif len(places[name]) > _MAX_SAME_NAME:
                message = f"{len(places[name])} {noun}s have this name, and a change may reach {_MAX_SAME_NAME}"
                self._error("E135", message, entry.key, "give them names of their own in the base")
            else:
                for _, phase in reversed(places[name]):
                    phase.entries = self._change_phase(phase, entry.value, (*path, name)).entries
        return base

    def _no_such_name(self, key: Text, known: Collection[str], noun: str, path: Path) -> None:
        remedy = f"none of them has a `name`: write a list, in which `inherit` stands for the base's {noun}s"
        if key.text in (*PHASE_KINDS, "when", "winner", "name") and not nearest(key.text, known):
            remedy = f"to replace the list, start each {noun} with `- `"
        elif known and len(self.report) < MAX_SUGGESTIONS:
            remedy = suggest(key.text, known)
        holder = shortened(str(_list_by_name(path)[-1]))
        self._error("E133", f"the base's `{holder}` has no {noun} named `{shortened(key.text)}`", key, remedy)

    def _change_phase(self, phase: Mapping, change: Mapping, path: Path) -> Mapping:
        """Merges a change into a phase. A change of kind, such as from `choose` to `do`, replaces the old kind."""
        given = [kind for kind in PHASE_KINDS if kind in change.entries and not is_null(change.entries[kind].value)]
        old_kind = next((kind for kind in PHASE_KINDS if kind in phase.entries), None)
        base = Mapping(dict(phase.entries), phase.span, phase.flow)
        if given and old_kind and old_kind not in given:
            before = base.entries.pop(old_kind)
            kind, entry = given[0], change.entries[given[0]]
            inherit = next(filter(_is_inherit, entry.value.items), None) if isinstance(entry.value, Sequence) else None
            # `together` belongs to the old kind. If that becomes an inner phase, `by` and `when` move with it.
            together = base.entries.pop("together", None)
            if kind == "phases":
                inner = {old_kind: before}
                if together and inherit and isinstance(together.value, Text) and together.value.value is True:
                    inner |= {key: base.entries.pop(key) for key in ("by", "when") if key in base.entries}
                    inner["together"] = together
                base.entries[kind] = Entry(entry.key, Sequence([Mapping(inner, phase.span)], phase.span))
            elif {kind, old_kind} == {"choose", "chance"}:
                base.entries[kind] = before
            elif inherit:
                remedy = f"to keep its `{old_kind}` as well, write `phases: [inherit, {{{kind}: …}}]`"
                self._error("E134", f"this phase has no `{kind}` to inherit", inherit, remedy)
        return self.mapping(base, change, path)

    def _error(self, code: str, message: str, node: Node, remedy: str) -> None:
        self.report.append(Diagnostic(code, message, node.span, remedy))
