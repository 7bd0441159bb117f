"""The fields of a move's row, for the sampler, whose moves may be partly unknown.

A selection is its size, then its items in order, then padding. The other fields, and the items, are the move's words.
"""

from gamedef.bots.search.kernel.rules import SearchRules

ANY = -(1 << 62)  # in place of an action or a field that is unknown, and is to be drawn at random


def fields_end(rules: SearchRules, moves: list[int], at: int) -> int:
    return 1 if moves[at + 1] == ANY else 2 + rules.arity(moves, at)


def size_field(rules: SearchRules, moves: list[int], at: int) -> int:
    """0 if the move has no selection."""
    return 0 if moves[at + 1] == ANY else rules.actions[moves[at + 1]].size_field


def item_count(rules: SearchRules, moves: list[int], at: int) -> int:
    """The size of the move's selection. It is 0 if there is none, or if it is unknown."""
    field = size_field(rules, moves, at)
    return max(moves[at + field], 0) if field else 0


def type_of(rules: SearchRules, moves: list[int], at: int, field: int) -> int:
    """The field's `type_id`, or 0 if it is not one of the move's words."""
    size_at = size_field(rules, moves, at)
    end = size_at + 1 + item_count(rules, moves, at) if size_at else fields_end(rules, moves, at)
    return rules.field_info(moves, at, field).type_id if field < end else 0


def random_word(rules: SearchRules, moves: list[int], at: int) -> int:
    """The field of a random one of the move's words, or 0 if it has none."""
    size_at = size_field(rules, moves, at)
    singles = (size_at if size_at else fields_end(rules, moves, at)) - 2
    words = singles + item_count(rules, moves, at)
    if words <= 0:
        return 0
    word = rules.random_below(words)
    return 2 + word if word < singles else 3 + word


def sort_items(rules: SearchRules, moves: list[int], at: int) -> None:
    """If an item is unknown they stay as they are, so that it is drawn from between its neighbours."""
    first = at + size_field(rules, moves, at) + 1
    end = first + item_count(rules, moves, at)
    for place in range(first, end):
        if moves[place] == ANY:
            return
    for place in range(first, end):
        for later in range(place + 1, end):
            if moves[later] < moves[place]:
                moves[place], moves[later] = moves[later], moves[place]


def shuffle_items(rules: SearchRules, moves: list[int], at: int) -> None:
    first = at + size_field(rules, moves, at) + 1
    for item in range(1, item_count(rules, moves, at)):
        other = first + rules.random_below(item + 1)
        moves[first + item], moves[other] = moves[other], moves[first + item]


def equal_orders(rules: SearchRules, moves: list[int], at: int) -> int:
    """How many shuffles of the sorted items leave them as they are: more than one if some are equal."""
    first, orders, run = at + size_field(rules, moves, at) + 1, 1, 1
    for place in range(first + 1, first + item_count(rules, moves, at)):
        run = run + 1 if moves[place] == moves[place - 1] else 1
        orders *= run
    return orders
