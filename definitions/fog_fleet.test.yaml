game: fog_fleet.yaml
examples:
  - name: a ship starts on its owner's two rows, and there is only one galleon
    play: [deploy galleon a1, deploy sloop e6]
    legal: [deploy sloop e2]
    illegal: [deploy galleon, deploy sloop a1, deploy sloop a3]
  - name: a ship sails only forward, and attacks in any direction
    given: ["launch(white, sloop, c3)", "launch(black, sloop, c2)", "launch(black, galleon, d4)"]
    legal: [sail c3 b4, sail c3 c4, attack c3 c2, attack c3 d4]
    illegal: [sail c3 b3, sail c3 b2, sail c3 d4]
  - name: a ship that sails stays in the fog
    given: ["launch(white, frigate, c3)", "launch(black, galleon, a6)"]
    play: sail c3 d4
    expect: ["hull[d4] == frigate", "hull[c3] == none", "fog == {d4, a6}"]
  - name: a stronger defender sinks the attacker, and stays in plain sight
    given: ["launch(white, sloop, c3)", "launch(black, frigate, c4)"]
    play: attack c3 c4
    expect: [not holding(white), "hull[c4] == frigate", not fog]
  - name: between two of a kind the attacker wins, even with galleons
    given: ["launch(white, galleon, c3)", "launch(black, galleon, c4)"]
    play: attack c3 c4
    winner: white
  - name: a fireship takes its attacker down with it
    given: ["launch(white, galleon, c3)", "launch(black, fireship, c4)"]
    play: attack c3 c4
    expect: not occupied
    winner: black
  - name: the galleon lands and wins
    given: launch(white, galleon, c5)
    play: sail c5 c6
    winner: white
  - name: it takes two other ships, and one may fight its way ashore
    given:
      - launch(white, sloop, a5)
      - launch(white, frigate, e5)
      - launch(black, sloop, e6)
      - launch(black, galleon, c4)
    play: [sail a5 a6, sail c4 c3, attack e5 e6]
    winner: white
