"""Cuts a definition down while it still shows the same failure."""

from tests.native.generator.trees import Block, Phrase, as_yaml

KEPT = ("name", "players", "grid", "type", "winner")


def shrink(document, still_fails):
    """Changes the document in place. `still_fails` takes its text."""
    tried = set()

    def fails():
        text = as_yaml(document)
        if text in tried:
            return False
        tried.add(text)
        return still_fails(text)

    while _cut(document, fails):
        pass


def _cut(node, fails):
    """Tries each smaller form of each part, from the outside in. Gives whether any was kept."""
    holder, progress = node.parts if isinstance(node, Phrase) else node, False
    if not isinstance(holder, dict | list):
        return False
    for key in reversed(list(holder) if isinstance(holder, dict) else range(len(holder))):
        if key not in KEPT and not isinstance(node, Phrase) and _try(holder, fails, holder.pop, key):
            progress = True
            continue
        while any(_try(holder, fails, holder.__setitem__, key, smaller) for smaller in _smaller(holder[key])):
            progress = True
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        progress |= key not in KEPT[:2] and _cut(holder[key], fails)
    return progress


def _try(holder, fails, change, *arguments):
    before = holder.copy()
    change(*arguments)
    if fails():
        return True
    holder.clear()
    (holder.update if isinstance(holder, dict) else holder.extend)(before)
    return False


def _smaller(node):
    if isinstance(node, dict) and isinstance(node.get("phases"), list):
        return node["phases"]
    if not isinstance(node, Phrase):
        return []
    if node.kind == "statement":
        return [Block(part) for part in node.parts if isinstance(part, Block)]
    if node.kind == "binding":
        return [Phrase("binding", node.text.split(" if ")[0], node.parts[:1])] * (len(node.parts) > 1)
    literal = [Phrase(node.kind, node.plainest)] * (0 < len(node.plainest) < len(str(node)))
    return literal + [part for part in _inside(node) if part.kind.rstrip("?") == node.kind.rstrip("?")][:4]


def _inside(phrase):
    parts = [part for part in phrase.parts if isinstance(part, Phrase)]
    return parts + [inner for part in parts for inner in _inside(part)]
