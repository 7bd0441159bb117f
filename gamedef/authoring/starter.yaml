# A small game that works. Change one thing at a time, and check it with `gamedef validate`.
name: NAME
about: Take turns to place a stone. Whoever first has enough stones in a line wins.
players: [black, white]

# Constants, which `--set size=6` changes without an edit.
options:
  size: {default: 5, range: 3..9}
  in_a_row: {default: 4, range: 3..5}

# A `square`, `hex`, `polar` or `graph` grid. Cards and dice need no board.
board:
  grid: square
  size: [size, size]

# Also `neutral` pieces, `dice` and `cards`.
components:
  pieces: [stone]

# What the game remembers, besides the board.
state:
  reserve: {type: 0..10, per: player, start: 10}

# Names for expressions and procedures of your own.
define:
  lined_up(p): line(holding(p), in_a_row)

# A move is an action with a value for each parameter: `place c3`.
actions:
  place:
    with: to in empty  # the parameters
    when: reserve[me] > 0  # what must hold
    do: |  # what happens
      put(stone(me), to)
      reserve[me] -= 1
    about: Put a stone on an empty cell.  # for the rules and the prompt
    says: "{me} puts a stone on {to}."  # its line in the log

# The phases of one player's turn: `choose`, `chance`, `do`, `check` or inner `phases`.
turn:
  - choose: place

# Tried in order after each turn. The first that holds ends the game.
end:
  - name: a line
    when: lined_up(me)
    winner: me
    about: Whoever makes a line wins.
    says: "{me} has {in_a_row} stones in a line."
  - name: no move left
    when: not can(place, next)
    winner: draw
    about: If the next player has no stone or no cell left, the game is a draw.
    says: "{next} cannot place a stone, and nobody has {in_a_row} in a line."

# The rulebook that players read. Here and in `says`, {…} stands for a value.
rules:
  Goal: Get {in_a_row} of your stones next to each other in a row, a column or a diagonal.
  Your turn: Put one of your ten stones on an empty cell.
