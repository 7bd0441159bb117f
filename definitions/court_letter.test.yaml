game: court_letter.yaml
examples:
  - name: a guard's right guess puts its target out, and they are skipped
    given: ["hand[ann] = {maid}", "hand[bob] = {king}", "hand[cat] = {baron}"]
    play: [draw guard, play guard, aim bob, guess king]
    expect: ["out == {bob}", "discards[bob] == [king]", active == cat]
  - name: a guard may not name a guard
    given: ["hand[ann] = {maid}", "hand[bob] = {guard}"]
    play: [draw guard, play guard, aim bob]
    legal: [guess princess]
    illegal: [guess guard]
  - name: a priest shows the target's card
    given: ["hand[ann] = {maid}", "hand[bob] = {king}"]
    play: [draw priest, play priest, aim bob]
    legal: [look king]
    illegal: [look maid]
  - name: a baron can put out whoever played it
    given: ["hand[ann] = {priest}", "hand[bob] = {king}"]
    play: [draw baron, play baron, aim bob, compare priest king]
    expect: out == {ann}
  - name: with everyone else safe, a king does nothing
    given: ["hand[ann] = {guard}", "safe = {bob, cat}"]
    play: [draw king, play king]
    expect: [held(ann) == guard, active == bob, "safe == {cat}"]
  - name: with everyone else safe, a prince is aimed at whoever played it
    given: ["hand[ann] = {guard}", "safe = {bob, cat}"]
    play: [draw prince, play prince]
    legal: [aim ann]
    illegal: [aim bob, aim cat]
  - name: the countess must be played before a king
    given: hand[ann] = {king}
    play: draw countess
    legal: [play countess]
    illegal: [play king]
  - name: a prince at the end of the deck hands out the card that was put aside
    given: ["hand[ann] = {king}", "hand[bob] = {guard}", "hand[cat] = {maid}", "deck = {prince}", burnt = princess]
    play: [draw prince, play prince, aim bob]
    expect: [held(bob) == princess, "tokens[bob] == 1", active == bob]
  - name: discards break a tie for the highest card
    players: 2
    options: {goal: 1}
    given: ["hand[ann] = {baron}", "hand[bob] = {baron}", "discards[bob] = [prince]", "deck = {maid}"]
    play: [draw maid, play maid]
    winner: bob
