"""What each link to a table may see and do."""

from gamedef.web.ledger import HOST, ONLOOKER, SCREEN
from gamedef.web.sheet import Sheet


def held(sheet: Sheet, role: str) -> tuple[str, ...]:
    """The players for whom a link moves."""
    if role == SCREEN:
        return sheet.humans
    return tuple(player for player in sheet.humans if role == str(sheet.players.index(player)))


def viewer(sheet: Sheet, role: str, claimed: str | None) -> str | None:
    """Whose view a link is sent. Where several share a screen and have secrets, each must first claim it."""
    players = held(sheet, role)
    if len(players) <= 1:
        return next(iter(players), None)
    if not sheet.has_secrets:
        return sheet.to_move if sheet.to_move in players else players[0]
    someone_else_is_next = sheet.to_move in players and sheet.to_move != claimed
    return claimed if claimed in players and not someone_else_is_next and not sheet.over else None


def links(sheet: Sheet, role: str) -> dict[str, str]:
    """The roles whose tokens a link is told, each with its player."""
    seats = {str(sheet.players.index(player)): player for player in sheet.humans} if role == HOST else {}
    return seats | {ONLOOKER: ""}


def may_download(sheet: Sheet, role: str) -> bool:
    """A saved game holds every secret, and the seed from which all future chance follows."""
    return role == SCREEN or sheet.over or not (sheet.has_secrets or sheet.has_chance)


def undo_target(sheet: Sheet, role: str) -> int | None:
    """How many moves an undo by this link would leave."""
    if role != SCREEN and sheet.over and (sheet.has_secrets or sheet.has_chance):
        return None  # by now anyone may have downloaded the game
    return max((at for player, at in sheet.latest_choices.items() if player in held(sheet, role)), default=None)


def may_restart(sheet: Sheet, role: str) -> bool:
    return role == SCREEN or bool(held(sheet, role))
