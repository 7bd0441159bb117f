"""What each link to a table may see and do. A link is a secret token, which stands for a role."""

import secrets
from collections.abc import Container

from gamedef.play.records import HUMAN
from gamedef.web.snapshot import GameSnapshot

# The roles. A link that plays one seat has that seat's number as its role.
SCREEN = "screen"  # plays every human seat
HOST = "host"  # only watches, and hands out the seats' links
ONLOOKER = "onlooker"

UNDO, RESTART, DOWNLOAD, RESIGN, REVEAL = "undo", "restart", "download", "resign", "reveal"
TOKEN_BYTES = 16


def with_missing_tokens(snapshot: GameSnapshot, tokens: dict[str, str], apart: bool = False) -> dict[str, str]:
    """Adds a token for each role that lacks one. With `apart`, or once there is a host, each human has a link."""
    creator = HOST if apart or HOST in tokens else SCREEN
    roles = [creator, *links(snapshot, creator)]
    return tokens | {role: secrets.token_urlsafe(TOKEN_BYTES) for role in roles if role not in tokens}


def own_players(snapshot: GameSnapshot, role: str) -> tuple[str, ...]:
    """The players for whom a link moves."""
    return tuple(player for player in people(snapshot, role) if player in snapshot.humans)


def people(snapshot: GameSnapshot, role: str) -> tuple[str, ...]:
    """The players whose link this is, even if they have left their seat to a bot."""
    return tuple(player for seat, player in _seat_roles(snapshot).items() if role in (seat, SCREEN))


def may_pick(snapshot: GameSnapshot, role: str, picked: Container[str]) -> bool:
    """Whether a link may pick now, whoever the engine asks first. Those who share a screen take turns."""
    players = own_players(snapshot, role)
    return len(players) == 1 and players[0] in snapshot.pickers and players[0] not in picked


def viewing_player(snapshot: GameSnapshot, role: str, claimed: str | None) -> str | None:
    """Whose view a link is sent. Players who share a screen in a game with secrets must each claim it first."""
    players = own_players(snapshot, role)
    if len(players) <= 1:
        return next(iter(players), None)
    if not snapshot.has_secrets:
        return snapshot.to_move if snapshot.to_move in players else players[0]
    someone_else_is_next = snapshot.to_move in players and snapshot.to_move != claimed
    return claimed if claimed in players and not someone_else_is_next and not snapshot.over else None


def links(snapshot: GameSnapshot, role: str) -> dict[str, str]:
    """The roles whose links this one may hand out, each with its player's name."""
    return (_seat_roles(snapshot) if role == HOST else {}) | {ONLOOKER: ""}


def permissions(snapshot: GameSnapshot, role: str, picked: Container[str] = ()) -> dict[str, bool]:
    return {
        UNDO: undo_target(snapshot, role, picked) is not None,
        RESTART: role == SCREEN or bool(people(snapshot, role)),
        RESIGN: snapshot.to_move is not None and bool(own_players(snapshot, role)),
        REVEAL: snapshot.over and snapshot.has_secrets,
        # A saved game holds every secret, and the seed from which all future chance follows.
        DOWNLOAD: role == SCREEN or snapshot.over or not (snapshot.has_secrets or snapshot.has_chance),
    }


def undo_target(snapshot: GameSnapshot, role: str, picked: Container[str] = ()) -> int | None:
    """How many moves an undo by this link would leave. `picked` has the players whose picks are being held."""
    if role != SCREEN and snapshot.over and (snapshot.has_secrets or snapshot.has_chance):
        return None  # by now anyone may have downloaded the game, or turned up its secrets
    players = own_players(snapshot, role)
    if any(snapshot.conceded or player in picked for player in players):
        return snapshot.moves.count
    return max((at for player, at in snapshot.latest_choices.items() if player in players), default=None)


def _seat_roles(snapshot: GameSnapshot) -> dict[str, str]:
    """The players who began as humans, by the role that plays each."""
    return {str(seat): snapshot.players[seat] for seat, who in enumerate(snapshot.first_seats) if who == HUMAN}
