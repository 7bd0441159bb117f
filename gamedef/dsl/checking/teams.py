"""The `teams` of the `players` section. They lower to a type, and a table for each of `.team` and `.members`."""

from functools import partial

from gamedef.dsl import ir
from gamedef.dsl.checking.builders import full_set
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.symbols import DeclaredType, Kind, Symbol, SymbolTable
from gamedef.dsl.checking.type_rules import innermost
from gamedef.dsl.diagnostics import gather, listing, mistake, shortened, suggest
from gamedef.dsl.reading.nodes import Entry, Node, entries, items, text_of
from gamedef.dsl.types import SetOf, Type, Words, pack, word_type


def is_team(symbols: SymbolTable, type: Type) -> bool:
    """Whether it is the type of a team, or of a collection of teams."""
    return bool(symbols.teams) and innermost(type).words is symbols.team_type.words


def declare_teams(context: Context) -> None:
    symbols, node = context.symbols, context.section("players", "teams")
    if node is None:
        return
    teams, player = entries(node), symbols.player_type
    assert player.words
    keys = [team.key for team in teams]
    type = symbols.team_type = word_type(Words("team", tuple(key.text for key in keys)))
    symbols.declare("team", node.span, Kind.TYPE, lambda: full_set(type))
    symbols.types["team"] = lambda: DeclaredType(type, tuple(type.values))
    team_of: dict[int, int] = {}
    with context.errors.catching():
        _refuse_by_player(symbols, teams)
        words = (partial(symbols.declare_word, key.text, key.span, Kind.WORD, type, at) for at, key in enumerate(keys))
        gather(*words, partial(_assign_players, node, player.words, team_of))
    seats = [tuple(seat for seat in player.values if team_of.get(seat) == at) for at in type.values]
    symbols.teams = {team.key.text: members for team, members in zip(teams, seats, strict=True)}
    by_player = {(seat,): at for seat, at in team_of.items()}
    by_team = {(at,): pack(SetOf(player), members) for at, members in enumerate(seats)}
    symbols.attributes[player.words] = {
        "team": ir.LookupTable("team", (word_type(player.words),), type.or_none(), by_player, None)
    }
    symbols.attributes[type.words] = {"members": ir.LookupTable("members", (type,), SetOf(player), by_team, 0)}


def _refuse_by_player(symbols: SymbolTable, teams: list[Entry]) -> None:
    """One error for a mapping that is the wrong way round, from each player to a team."""
    named = [name for team in teams for name in items(team.value)]
    if len(teams) > 1 and all(symbols.kind_of(team.key.text) is Kind.PLAYER for team in teams):
        for name in named:
            symbols.names.setdefault(text_of(name), Symbol(Kind.INVALID_WORD, name.span))
        message = f"`{teams[0].key.text}` is a player, where a team's name is wanted"
        help = "name each team, and list its players, as in `{us: [north, south], them: [east, west]}`"
        raise mistake("E406", message, teams[0].key.span, help)


def _assign_players(node: Node, players: Words, team_of: dict[int, int]) -> None:
    teams = entries(node)
    for at, team in enumerate(teams):
        if not items(team.value):
            raise mistake("E406", f"the team `{team.key.text}` has no players", team.key.span, "name one or more")
        for member in items(team.value):
            name = text_of(member)
            if name not in players.index:
                listed = name.replace(",", " ").split()
                help = f"write `[{', '.join(listed)}]`" if len(listed) > 1 else suggest(name, players.labels)
                raise mistake("E203", f"there is no player `{shortened(name)}`", member.span, help)
            if (earlier := team_of.get(players.index[name])) is not None:
                message = f"`{name}` is in the team `{teams[earlier].key.text}` already"
                raise mistake("E406", message, member.span, "put each player in one team")
            team_of[players.index[name]] = at
    if missing := [name for name, seat in players.index.items() if seat not in team_of]:
        message = f"no team has {listing(missing)}"
        raise mistake("E406", message, node.span, "put each player in a team, which may be one of their own")
