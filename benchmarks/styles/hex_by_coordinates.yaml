name: Hex, by column and row
players: [black, white]
board: {grid: hex, size: [11, 11]}
components: {pieces: [stone]}
tables:
  sides: {black: [row(1), row(11)], white: [column(1), column(11)]}
actions:
  place:
    with: x in 1..11, y in 1..11
    when: cell(x, y) in empty
    do: put(stone(me), cell(x, y))
turn:
  - choose: place
end:
  - when: all(flood(cell(last.x, last.y), mine) & side for side in sides[me])
    winner: me
