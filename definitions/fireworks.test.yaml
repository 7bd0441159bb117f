game: fireworks.yaml
examples:
  - name: a card that fits builds its firework, and the new card comes in at the right
    given: hand[ann] = [card(blue, 3), card(red, 1), card(green, 2)]
    play: [play 2, deal white-5]
    expect:
      - built[red] == 1 and fuses_left == 3
      - hand[ann] == [card(blue, 3), card(green, 2), card(white, 5)]
  - name: a card that does not fit is discarded, and burns a fuse
    given: hand[ann] = [card(red, 2)]
    play: play 1
    expect: built[red] == 0 and fuses_left == 2 and card(red, 2) in discards
  - name: a hint must be true of some card, and nobody discards while no token is spent
    given:
      - hand[ann] = [card(red, 1)]
      - hand[bob] = [card(blue, 3)]
    legal: [tell_colour bob blue, tell_number bob 3]
    illegal: [tell_colour bob red, tell_number bob 1, tell_colour ann red, discard 1]
  - name: a hint tells something of every card, which stays with the card when it moves
    given:
      - hand[ann] = [card(red, 1)]
      - hand[bob] = [card(green, 1), card(blue, 3), card(red, 3)]
    play: [tell_colour bob blue, discard 1]
    expect:
      - set(c.colour for c in may_be[bob, 1]) == {blue}
      - set(c.colour for c in may_be[bob, 2]) == colour - blue
      - may_be[bob, 5] == set(card) and hints_left == 8
  - name: a hint needs a token
    given:
      - hints_left = 0
      - hand[ann] = [card(red, 1)]
      - hand[bob] = [card(blue, 3)]
    legal: discard 1
    illegal: [tell_colour bob blue, tell_number bob 3]
  - name: the last fuse loses the game
    given:
      - fuses_left = 1
      - hand[ann] = [card(red, 2)]
    play: play 1
    winner: nobody
  - name: a 5 wins back a token, and the last 5 wins the game
    given: |
      for k in colour:
        built[k] = 4 if k == red else 5
      hints_left = 2
      hand[ann] = [card(red, 5)]
    play: play 1
    expect: hints_left == 3
    winner: everyone
  - name: after the last card is drawn, everyone has one more turn
    players: 2
    given:
      - deck = card(red, 3)
      - hand[ann] = [card(red, 1)]
      - hand[bob] = [card(red, 2)]
    play: [play 1, deal red-3, play 1, play 1]
    expect: points == 3
    winner: nobody
