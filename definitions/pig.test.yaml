game: pig.yaml
examples:
  - name: holding banks the pot
    play: [throw, roll 4, throw, roll 6, hold]
    expect: score[red] == 10 and pot == 0 and me == blue
  - name: a 1 loses the pot, but not the score
    given: score[red] = 30
    play: [throw, roll 5, throw, roll 1]
    expect: score[red] == 30 and pot == 0 and me == blue
  - name: with enough in the pot there is no more to throw for
    given: score[red] = 97
    play: [throw, roll 3]
    legal: [hold]
    illegal: [throw]
  - name: banking the target wins
    players: 3
    options: {target: 5}
    play: [hold, hold, throw, roll 6, hold]
    winner: green
