name: Breakthrough, with a walk and a capture
players: [white, black]
board: {grid: square, size: [8, 8]}
components: {pieces: [pawn]}
define:
  ahead: north if me == white else south
  aslant: "{northwest, northeast} if me == white else {southwest, southeast}"
actions:
  walk:
    with: from in mine, to in step(from, aslant | ahead) & empty
    do: move(from, to)
  capture:
    with: from in mine, to in step(from, aslant) if to in theirs
    do: move(from, to)
setup:
  - do: |
      put(pawn(white), a1..h2)
      put(pawn(black), a7..h8)
turn:
  - choose: [walk, capture]
end:
  - when: mine & edge(ahead) or not theirs
    winner: me
