name: Chess
about: >
  Checkmate the other king: attack it so that no move saves it. A piece captures by moving onto another.
  The rook moves any distance along a row or column, the bishop along a diagonal and the queen along either, all without
  jumping. The knight leaps two cells one way and one across, and the king steps to a touching cell. A pawn steps forward,
  two cells from its start if it likes, captures one step diagonally forward, and is promoted on the far row.
  No move may leave your own king attacked. Draws by repetition and by the fifty-move rule need no claim.
players: [white, black]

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
    with: from in mine, to in moves(from)
    do: advance(from, to)
    ensure: not in_check(me)
  promote:
    about: Move a pawn to the far row, where it becomes a queen, rook, bishop or knight.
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
    with: from in holding(pawn(me)) & step(skipped, aslant[other]), to in set(skipped)
    do: |
      advance(from, to)
      clear(step(to, ahead[other]))
    ensure: not in_check(me)
  castle:
    about: Move your unmoved king two cells towards an unmoved rook, which jumps over it. Not out of, through or into check.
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

end:
  - {name: checkmate, when: in_check(other) and stuck(other), winner: me}
  - {name: stalemate, when: stuck(other), winner: draw}
  - {name: insufficient material, when: too_few_pieces, winner: draw}
  - {name: fifty moves, when: quiet_turns >= 100, winner: draw}
  - {name: threefold repetition, when: "repeats(castling, skipped) >= 2", winner: draw}

display:
  style: checkered
  cells:
    check: {where: holding(king(me)) if in_check(me) else none, color: red}
  show:
    turns without progress: {value: quiet_turns, when: quiet_turns >= 20}
