name: Checkers
about: English draughts. Capture the other player's pieces by jumping over them, until that player cannot move.
players: [black, white]

rules:
  Goal: Leave the other player with no move, by capturing or blocking all their pieces.
  The board: >
    The board is {size} cells by {size}, and only the dark cells are used. Each player's men start on
    {"the row" if size < 6 else "the {size // 2 - 1} rows"} nearest to them. Black starts at the bottom, and moves up.
  Your turn: >
    Black begins. Move one piece. A man steps one cell diagonally forward, to an empty cell.

    A man captures by jumping diagonally forward over one of the other player's pieces, to the empty cell just beyond.
    If you can jump, you must, though you may choose any of your jumps. The same piece then goes on jumping for as long
    as it can.
  Kings: >
    A man that reaches the far row is crowned, and that ends the turn. It is now a king, which steps and jumps backward
    as well as forward, but no farther than a man.
  Typing a move: >
    Give the two cells: a1-b2 for a step, a1xc3 for a jump{", a1xc3xe5 for two jumps" if size > 4 else ""}.
    {"The cells' numbers in books work too, as in 11-15." if size == 8 else ""}

options:
  size:
    default: 8
    range: 4..12
    about: The cells along each side of the board. Men fill all but the middle two or three rows.

board: {grid: square, size: [size, size]}
components: {pieces: [man, king]}

tables:
  forward: {black: "{northwest, northeast}", white: "{southwest, southeast}"}
  far_row: {black: row(size), white: row(1)}

state:
  jumper: cell  # the piece that has just jumped, until its turn is over
  quiet_turns: 0..80  # since the last capture or move of a man

define:
  dark_cells: set(c for c in cells if (c.row + c.column) % 2 == 0)
  ways(from): diagonal if from.kind == king else forward[me]
  jumps(from): empty & union(step(step(from, d) & theirs, d) for d in ways(from))

actions:
  move:
    about: Step diagonally to an empty cell. Allowed only when you cannot jump.
    asks: {from: "Which piece do you move?", to: "Where to?"}
    says: >
      {me} moves a {from.kind} from {from} to {to}{", where it is crowned" if from.kind == man and to in far_row[me]
      else ""}.
    when: not can(jump)
    with: from in mine, to in step(from, ways(from)) & empty
    do: |
      quiet_turns = quiet_turns + 1 if from.kind == king else 0
      move(from, to)
  jump:
    about: Jump over one of the other player's pieces, and capture it. Each jump of a series is a move of its own.
    asks: {from: "You must jump. With which piece?", to: "Where does it land?"}
    says: >
      {me} jumps {"on " if jumper else ""}from {from} to {to}, and captures
      {first(step(from, diagonal) & step(to, diagonal)).piece} on {step(from, diagonal) & step(to, diagonal)}.
      {"The man is crowned." if from.kind == man and to in far_row[me] else ""}
    with: from in (jumper if jumper else mine), to in jumps(from)
    do: |
      move(from, to)
      clear(step(from, diagonal) & step(to, diagonal))
      jumper = to
      quiet_turns = 0

setup:
  - do: |
      for n in 1..size // 2 - 1:
        put(man(black), dark_cells & row(n))
        put(man(white), dark_cells & row(size + 1 - n))

turn:
  - choose: [move, jump]
  - name: jump again
    about: A piece that has jumped must jump again if it can.
    while: jumper and can(jump)
    choose: jump
  - do: |
      put(king(me), mine & far_row[me])
      jumper = none

end:
  - name: no move left
    about: A player who has no piece left, or none that can move, loses.
    says: >
      {"None of {other}'s pieces can move." if theirs else "{me} has captured all of {other}'s pieces."}
    when: not can(move, other) and not can(jump, other)
    winner: me
  - name: forty moves
    about: Forty moves by each player in which only kings move, and nothing is captured, are a draw.
    says: For forty moves each, only kings have moved, and nothing has been captured.
    when: quiet_turns >= 80
    winner: draw
  - name: threefold repetition
    about: The third time that a position occurs with the same player to move, the game is a draw.
    says: The same position has occurred for the third time.
    when: repeats >= 2
    winner: draw

display:
  style: checkered
  looks: {king: crown}
  won: union(holding(p) for p in winners)
  show:
    turns without progress: {value: quiet_turns, when: quiet_turns >= 20}
  spellings:  # books number the dark cells from 1 to 32, from black's right
    move: >
      {"{4 * from.row - (from.column - 1) // 2}-{4 * to.row - (to.column - 1) // 2}" if size == 8 else ""}
    jump: >
      {"{4 * from.row - (from.column - 1) // 2}-{4 * to.row - (to.column - 1) // 2}" if size == 8 else ""}
