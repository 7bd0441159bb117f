name: Checkers
about: >
  English draughts. A man steps diagonally forward, or jumps diagonally forward over one of the other player's pieces
  to the empty cell beyond, and captures it. If you can jump you must, and the same piece goes on jumping for as long as it can.
  A man that reaches the far row stops and becomes a king, which also steps and jumps backward. You lose if you cannot move.
  The same position for the third time, or forty moves each in which only kings step, is a draw.
players: [black, white]
options:
  size: {default: 8, range: 4..12, about: The cells along each side of the board. Men fill all but the middle two or three rows.}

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
    when: not can(jump)
    with: from in mine, to in step(from, ways(from)) & empty
    do: |
      quiet_turns = quiet_turns + 1 if from.kind == king else 0
      move(from, to)
  jump:
    about: Jump over one of the other player's pieces, and capture it. Each jump of a series is a move of its own.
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
    while: jumper and can(jump)
    choose: jump
  - do: |
      put(king(me), mine & far_row[me])
      jumper = none

end:
  - {name: no move left, when: "not can(move, other) and not can(jump, other)", winner: me}
  - {name: forty moves, when: quiet_turns >= 80, winner: draw}
  - {name: threefold repetition, when: repeats >= 2, winner: draw}

display:
  style: checkered
  looks: {king: crown}
  show:
    turns without progress: {value: quiet_turns, when: quiet_turns >= 20}
