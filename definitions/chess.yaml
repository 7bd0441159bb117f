name: Chess
about: Checkmate the other king. Attack it so that no move saves it.
players: [white, black]

rules:
  Goal: >
    Checkmate the other king. A king that could be captured is in check. If no move gets it out of check, it is
    checkmated, and its player loses.
  Your turn: >
    White begins. Move one of your pieces, to an empty cell or onto one of the other player's pieces, which is captured
    and leaves the game. You may not pass, and no move may leave your own king in check.
  The pieces: >
    The rook moves any distance along a row or a column, the bishop along a diagonal, and the queen along either. None
    of them jumps over a piece.

    The knight leaps two cells along a row or a column and one across, over anything. The king steps one cell in any
    direction.

    A pawn steps straight forward to an empty cell. From its starting row it may go two cells, if both are empty. It
    captures only by a step diagonally forward.
  Special moves: >
    Promotion: a pawn that reaches the far row becomes a queen, a rook, a bishop or a knight, as you choose.

    En passant: if a pawn moves two cells and lands beside one of yours, yours may capture it as if it had moved only
    one. You must do so at once, or not at all.

    Castling: your king moves two cells towards one of your rooks, and that rook jumps to the cell that the king
    crossed. Neither may have moved before, and the cells between them must be empty. The king may not be in check,
    cross an attacked cell or land on one.
  Typing a move: >
    Give the two cells, as in e2 e4 or b7b8q, or write the move as books do: e4, Nf3, exd5, Rad1, O-O, b8=Q. A capital B
    is the bishop, and a small b is the column.

board:
  grid: square
  map: |
    r n b q k b n r
    p p p p p p p p
    . . . . . . . .
    . . . . . . . .
    . . . . . . . .
    . . . . . . . .
    P P P P P P P P
    R N B Q K B N R
  legend:
    K: {piece: king(white)}
    Q: {piece: queen(white)}
    R: {piece: rook(white)}
    B: {piece: bishop(white)}
    N: {piece: knight(white)}
    P: {piece: pawn(white)}
    k: {piece: king(black)}
    q: {piece: queen(black)}
    r: {piece: rook(black)}
    b: {piece: bishop(black)}
    n: {piece: knight(black)}
    p: {piece: pawn(black)}

components: {pieces: [king, queen, rook, bishop, knight, pawn]}

tables:
  ahead: {white: north, black: south}
  aslant: {white: "{northwest, northeast}", black: "{southwest, southeast}"}
  home_row: {white: row(1), black: row(8)}
  third_row: {white: row(3), black: row(6)}
  castling_rook: {c1: a1, g1: h1, c8: a8, g8: h8}  # by the cell where the king lands
  castling_gap: {c1: b1..d1, g1: f1..g1, c8: b8..d8, g8: f8..g8}

state:
  castling: {type: set of cell, start: "{a1, h1, a8, h8}"}  # the rooks that may still castle
  skipped: cell  # the cell that a pawn has just run past, if it can be captured there
  quiet_turns: 0..101  # since the last capture or pawn move; 101 while a reply to the 100th is tried

define:
  rays(from, dirs): step(from, dirs) | hop(from, dirs, empty)
  two_steps(from, dirs): union(step(step(from, d), d) for d in dirs)
  attacks(from, p): |  # the cells that some pieces of p attack
    let seen = step(from & holding(pawn), aslant[p]) | step(from & holding(king), directions)
    seen |= step(two_steps(from & holding(knight), {north, south}), {east, west})
    seen |= step(two_steps(from & holding(knight), {east, west}), {north, south})
    seen |= rays(from & (holding(rook) | holding(queen)), orthogonal)
    return seen | rays(from & (holding(bishop) | holding(queen)), diagonal)
  in_check(p): holding(king(p)) & attacks(holding(after(p)), after(p))

  pawn_moves(from): |
    let one = step(set(from), ahead[me]) & empty
    let two = step(one & third_row[me], ahead[me]) & empty
    return one | two | (step(from, aslant[me]) & theirs)
  moves(from): (pawn_moves(from) - home_row[other]) if from.kind == pawn else attacks(from, me) - mine
  halfway(from, to): cell((from.column + to.column) // 2, (from.row + to.row) // 2)

  advance(from, to): |
    quiet_turns = 0 if from.kind == pawn or to.piece else quiet_turns + 1
    skipped = halfway(from, to) if from.kind == pawn and abs(to.row - from.row) == 2 else none
    castling -= home_row[me] if from.kind == king else from
    castling -= to
    move(from, to)

  stuck(p): not (can(move, p) or can(promote, p) or can(en_passant, p))
  dark_cells: set(c for c in cells if (c.row + c.column) % 2 == 0)
  too_few_pieces: |
    let rest = occupied - holding(king)
    if rest - holding(bishop):
      return count(rest) == 1 and rest == holding(knight)
    return not (rest & dark_cells and rest - dark_cells)

actions:
  move:
    about: Move a piece, and capture what stands where it lands.
    asks: {from: "Which piece do you move?", to: "Where to?"}
    says: >
      {me} moves the {from.kind} from {from} to {to}{", and captures {to.piece}" if to.piece else ""}.
    with: from in mine, to in moves(from)
    do: advance(from, to)
    ensure: not in_check(me)
  promote:
    about: Move a pawn to the far row, where it becomes a queen, rook, bishop or knight.
    asks: {from: "Which pawn do you promote?", to: "Where does it go?", into: "What does it become?"}
    says: >
      {me} moves the pawn from {from} to {to}{", captures {to.piece}" if to.piece else ""}, and makes it a {into}.
    with:
      - from in holding(pawn(me)) & step(home_row[other], ahead[other])
      - to in pawn_moves(from)
      - into in {queen, rook, bishop, knight}
    do: |
      advance(from, to)
      put(piece(into, me), to)
    ensure: not in_check(me)
  en_passant:
    about: Capture a pawn that has just moved two cells, as if it had moved one.
    asks: {from: "Which pawn captures en passant?", to: "Where does it land?"}
    says: >
      {me} moves the pawn from {from} to {to}, and captures {other}'s pawn on {step(to, ahead[other])} en passant.
    with: from in holding(pawn(me)) & step(skipped, aslant[other]), to in set(skipped)
    do: |
      advance(from, to)
      clear(step(to, ahead[other]))
    ensure: not in_check(me)
  castle:
    about: Move your unmoved king two cells towards an unmoved rook, which jumps over it.
    asks: {from: "Where is your king?", to: "Where does it castle to?"}
    says: "{me} castles: the king goes to {to}, and the rook to {halfway(from, to)}."
    with: from in holding(king(me)), to in home_row[me] & {c1, g1, c8, g8}
    when:
      - castling_rook[to] in castling
      - not castling_gap[to] & occupied
      - not {from, halfway(from, to), to} & attacks(theirs, other)
    do: |
      advance(from, to)
      move(castling_rook[to], halfway(from, to))

turn:
  - choose: [move, promote, en_passant, castle]
  - when: skipped and not can(en_passant, other)  # a capture that is not legal does not make a position new
    do: skipped = none
  - says: '{"{other} is in check." if in_check(other) else ""}'

end:
  - name: checkmate
    about: A player who is in check, and has no legal move, loses.
    says: "{other}'s king on {holding(king(other))} is in check, and no move saves it."
    when: in_check(other) and stuck(other)
    winner: me
  - name: stalemate
    about: If the player to move is not in check, and has no legal move, the game is a draw.
    says: "{other} has no legal move, and is not in check."
    when: stuck(other)
    winner: draw
  - name: insufficient material
    about: >
      The game is a draw if the kings are left alone, or with one knight, or with only bishops that all stand on cells
      of one colour.
    says: Neither player has the pieces to give checkmate.
    when: too_few_pieces
    winner: draw
  - name: fifty moves
    about: Fifty moves by each player with no capture and no pawn move are a draw. Nobody has to claim it.
    says: Each player has made fifty moves with no capture and no pawn move.
    when: quiet_turns >= 100
    winner: draw
  - name: threefold repetition
    about: >
      The third time that a position occurs, with the same player to move and the same rights to castle and to capture
      en passant, the game is a draw. Nobody has to claim it.
    says: The same position has occurred for the third time.
    when: repeats(castling, skipped) >= 2
    winner: draw

display:
  style: checkered
  cells:
    check: {where: "union(holding(king(p)) for p in players if in_check(p))", color: red}
  show:
    turns without progress: {value: quiet_turns, when: quiet_turns >= 20}
  spellings:
    move:
      - "{from.kind}{to}"  # Nf3
      - "{from.kind}{from}{to}"  # Rad1, Ng1-f3
      - "{from.kind}{from.row}{to}"  # R1a3
      - '{"" if from.kind != pawn else "{to}" if from.column == to.column else "{from}{to}"}'  # e4, exd5
    promote:
      - '{"" if from.column == to.column else "{from}"}{to}{into}'  # b8=Q, bxa8=Q
      - '{"" if from.column == to.column else "{from}"}{to}'  # b8 fits each promotion, so the prompt asks which
    en_passant: "{from}{to}"
    castle:
      - '{"O-O" if to.column > from.column else "O-O-O"}'
      - '{"0-0" if to.column > from.column else "0-0-0"}'
