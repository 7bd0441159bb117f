name: Hex, flooding from the latest stone
players: [black, white]
board: {grid: hex, size: [11, 11]}
components: {pieces: [stone]}
tables:
  near: {black: a1..k1, white: a1..a11}
  far: {black: a11..k11, white: k1..k11}
define:
  chain: flood(last.to, mine)
actions:
  place:
    with: to in empty
    do: put(stone(me), to)
turn:
  - choose: place
end:
  - when: chain & near[me] and chain & far[me]
    winner: me
