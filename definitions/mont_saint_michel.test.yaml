# Near the Bec, row 2 is c2 1, d2 2, e2 5, f2 4, g2 3; row 3 is b3 3, c3 4, d3 6, e3 2, f3 1, g3 4.
game: mont_saint_michel.yaml
examples:
  - name: four play by default, each with two pilgrims on the Bec, which is in lane 1
    expect:
      - players == {green, black, red, yellow} and occupied == {bec} and bec.row == 1
      - all(count(bec.pile, pilgrim(p)) == 2 for p in players)
      - all(c.number for c in sand)

  - name: chance says who begins
    players: 7
    play: first purple
    expect: me == purple and turns == 1

  - name: without draw_first the first seat begins
    options: {draw_first: false}
    expect: me == green
    legal: [roll 1, roll 6]

  - {name: the tide starts at 1 for two, players: 2, expect: tide == 1}
  - {name: at 2 for three, players: 3, expect: tide == 2}
  - {name: at 3 for four to seven, players: 7, expect: tide == 3}
  - {name: with one pilgrim at 3 for two, players: 2, options: {pilgrims: 1}, expect: tide == 3}
  - {name: and for three, players: 3, options: {pilgrims: 1}, expect: tide == 3}
  - {name: and at 4 for four to seven, players: 4, options: {pilgrims: 1}, expect: tide == 4}

  - name: three dice are rolled, then the omen
    play: [first red, roll 2, roll 2, roll 5]
    expect: dice == bag([2, 2, 5])
    legal: [omen quicksand, omen archangel, omen calm]
    illegal: roll 1

  - name: the tide waits for the last player of the round
    players: 2
    play: [first black, roll 6, roll 6, roll 6, omen calm, pick bec, stop]
    expect: tide == 1 and me == green

  - name: and then rises by one
    players: 2
    play: [first black, roll 6, roll 6, roll 6, omen calm, pick bec, stop, roll 6, roll 6, roll 6, omen calm, pick bec, stop]
    expect: tide == 2 and me == black

  - name: a lane floods once the tide is dry_levels above it, but the Mont never does
    given: ["put(pilgrim(green), d11)", tide = 6]
    expect: flooded == row(1) | row(2)

  - name: pilgrims in a flooded lane drown; a player with none that can walk is skipped, and the tide still rises
    players: 2
    given: ["put(pilgrim(green), {c2, d11})", tide = 5]
    play: [roll 6, roll 6, roll 6, omen calm, pick d11, stop]
    expect: occupied == {d11} and tide == 6 and me == green and turns == 3

  - name: a flooded Tombelaine keeps its pilgrims, and cannot be left or entered
    players: 2
    given: ["put(pilgrim(black), tombelaine)", "put(pilgrim(green), b9)", tide = 12]
    play: [roll 1, roll 2, roll 3, omen calm, pick b9]
    expect: tombelaine in around(b9) & holding(black) and not walkers(black)
    illegal: step tombelaine

  - name: the archangel gives a cube
    given: "put(pilgrim(green), bec)"
    play: [roll 1, roll 1, roll 1, omen archangel]
    expect: cubes[green] == 1

  - name: unless seven are held
    given: ["put(pilgrim(green), bec)", "cubes[red] = 4", "cubes[black] = 3"]
    play: [roll 1, roll 1, roll 1, omen archangel]
    expect: cubes[green] == 0

  - name: the walker is one of the player's pilgrims that can walk
    given: ["put(pilgrim(green), {c2, mont})", "put(pilgrim(red), d2)"]
    play: [roll 1, roll 1, roll 1, omen calm]
    legal: pick c2
    illegal: [pick mont, pick d2]

  - name: quicksand costs a walker on sand one of the dice
    given: "put(pilgrim(green), c2)"
    play: [roll 1, roll 4, roll 4, omen quicksand, pick c2]
    legal: [discard 1, discard 4]
    illegal: [discard 2, stop]

  - name: a stuck walker walks on with the others, and takes no biscuit
    given: ["put(pilgrim(green), c2)", "put(pilgrim(black), bec)"]
    play: [roll 1, roll 4, roll 4, omen quicksand, pick c2, discard 4, stop]
    expect: not biscuit[green]

  - name: quicksand spares a walker on the Bec
    given: "put(pilgrim(green), bec)"
    play: [roll 1, roll 4, roll 4, omen quicksand, pick bec]
    legal: [step c2 1, step f2 4]
    illegal: discard

  - name: a step spends a die that shows the cell's number
    given: "put(pilgrim(green), bec)"
    play: [roll 1, roll 4, roll 4, omen calm, pick bec, step c2 1]
    expect: mine == {c2} and dice == bag([4, 4])
    legal: [step c3 4, stop]
    illegal: [step b3 4, step f2 4, step bec 4, eat, reroll]

  - name: the group is every pilgrim on sand, of any colour, chained to the walker
    given: ["put(pilgrim(green), c2)", "put(pilgrim(red), d2)", "put(pilgrim(black), {e2, g3})"]
    play: [roll 2, roll 4, roll 5, omen calm, pick c2]
    legal: [step f2 4, step e3 2]
    illegal: [step d2 2, step e2 5, step g4]

  - name: pilgrims on the Bec are no part of a group
    given: ["put(pilgrim(green), c2)", "put(pilgrim(red), bec)"]
    play: [roll 5, roll 5, roll 5, omen calm, pick c2]
    illegal: step

  - name: nobody steps into the sea
    given: ["put(pilgrim(green), c3)", tide = 6]
    play: [roll 1, roll 2, roll 3, omen calm, pick c3]
    legal: step b3 3
    illegal: [step c2 1, step d2 2]

  - name: the biscuit is spent as any die, even when no die is left
    given: ["put(pilgrim(green), bec)", "biscuit[green] = true", "cubes[green] = 1"]
    play: [roll 1, roll 4, roll 6, omen calm, pick bec, step c2 1, step c3 4, step d3 6]
    legal: [eat e3, stop]
    illegal: reroll

  - name: eating keeps the dice
    given: ["put(pilgrim(green), bec)", "biscuit[green] = true"]
    play: [roll 1, roll 4, roll 6, omen calm, pick bec, eat g2]
    expect: mine == {g2} and count(dice) == 3 and not biscuit[green]

  - name: a cube rolls the dice that are left again
    given: ["put(pilgrim(green), bec)", "cubes[green] = 1"]
    play: [roll 1, roll 5, roll 5, omen calm, pick bec, step c2 1, reroll, roll 3, roll 4]
    expect: dice == bag([3, 4]) and cubes[green] == 0
    legal: step b3 3

  - name: the walk ends when no die or biscuit is left, and a walker who moved takes no biscuit
    given: ["put(pilgrim(green), bec)", "put(pilgrim(black), bec)"]
    play: [roll 1, roll 4, roll 6, omen calm, pick bec, step c2 1, step c3 4, step d3 6]
    expect: me == black and not biscuit[green]

  - name: a walker who did not move takes a biscuit
    given: ["put(pilgrim(green), bec)", "put(pilgrim(black), bec)"]
    play: [roll 1, roll 4, roll 6, omen calm, pick bec, stop]
    expect: me == black and biscuit[green]

  - name: any die enters the Mont, which ends the walk
    given: ["put(pilgrim(green), {d11, bec})", "put(pilgrim(black), bec)"]
    play: [roll 6, roll 6, roll 6, omen calm, pick d11, step mont 6]
    expect: me == black and mont in holding(green)

  - name: any die enters Tombelaine, which others may share
    given: ["put(pilgrim(green), c8)", "put(pilgrim(red), tombelaine)"]
    play: [roll 1, roll 2, roll 3, omen calm, pick c8]
    legal: [step tombelaine 1, step tombelaine 3]

  - name: but not a second pilgrim of one player
    given: "put(pilgrim(green), {c8, tombelaine})"
    play: [roll 1, roll 2, roll 3, omen calm, pick c8]
    illegal: step tombelaine

  - name: every pilgrim on the Mont wins
    given: ["put(pilgrim(green), {d11, mont})", "put(pilgrim(black), bec)"]
    play: [roll 6, roll 6, roll 6, omen calm, pick d11, step mont 6]
    winner: green

  - name: one on the Mont and one drowned does not, while others can walk
    given: ["put(pilgrim(green), d11)", "put(pilgrim(black), bec)"]
    play: [roll 6, roll 6, roll 6, omen calm, pick d11, step mont 6]
    expect: me == black and to_roll == 3

  - name: when none can walk, the Mont and Tombelaine come first, the earliest on the Mont
    given: |
      tide = 99
      put(pilgrim(green), mont)
      put(pilgrim(black), {mont, tombelaine})
      put(pilgrim(red), {mont, tombelaine})
      reached_mont[green] = 1
      reached_mont[red] = 2
      reached_mont[black] = 3
    expect: mont not in flooded
    winner: red

  - name: then the earliest on the Mont
    given: |
      tide = 99
      put(pilgrim(green), tombelaine)
      put(pilgrim(black), mont)
      put(pilgrim(red), mont)
      reached_mont[black] = 2
      reached_mont[red] = 3
    winner: black

  - name: then the longest stay on Tombelaine
    given: |
      tide = 99
      put(pilgrim(green), tombelaine)
      put(pilgrim(yellow), tombelaine)
      reached_tombelaine[yellow] = 4
      reached_tombelaine[green] = 5
    winner: yellow

  - name: a stay on Tombelaine begins with the latest arrival
    players: 2
    given: "put(pilgrim(green), tombelaine)"
    play: [roll 4, roll 1, roll 1, omen quicksand, pick tombelaine, step c8 4, step tombelaine 1]
    expect: reached_tombelaine[green] == 1

  - name: otherwise nobody wins
    given: tide = 99
    winner: nobody
