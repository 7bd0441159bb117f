game: mont_saint_michel_quick.yaml
examples:
  - name: each has one pilgrim
    expect: count(bec.pile) == count(players) and tide == 4

  - name: and wins by bringing it to the Mont
    given: ["put(pilgrim(green), d11)", "put(pilgrim(black), bec)"]
    play: [roll 6, roll 6, roll 6, omen calm, pick d11, step mont 6]
    winner: green
