game: crazy_eights.yaml
examples:
  - name: a card must match in suit or rank, or be an eight
    given:
      - lay(card(5, clubs))
      - hand[red] = {card(5, hearts), card(king, clubs), card(8, spades), card(9, hearts)}
    legal: [play 5-hearts, play king-clubs, play 8-spades, draw]
    illegal: [play 9-hearts, pass]
  - name: after an eight, the named suit must follow and not the eight's own
    given:
      - lay(card(5, clubs))
      - hand[red] = {card(8, spades), card(2, clubs)}
      - hand[blue] = {card(3, spades), card(3, hearts)}
    play: [play 8-spades, name hearts]
    legal: [play 3-hearts]
    illegal: [play 3-spades]
  - name: a player who has drawn the most cards may play one of them, or pass
    options: {draws: 2}
    given:
      - lay(card(5, clubs))
      - hand[red] = {card(9, hearts)}
    play: [draw, deal 2-hearts, draw, deal 2-clubs]
    legal: [pass, play 2-clubs]
    illegal: [draw]
  - name: the last card wins, and needs no suit named
    players: 2
    given:
      - lay(card(5, clubs))
      - hand[red] = {card(8, spades)}
      - hand[blue] = {card(ace, hearts), card(7, hearts), card(8, hearts), card(queen, hearts)}
    play: [play 8-spades]
    winner: red
    expect: penalty(blue) == 68
  - name: the cheapest hand wins a blocked game
    players: 2
    given:
      - lay(card(5, clubs))
      - stock = {}
      - hand[red] = {card(king, hearts)}
      - hand[blue] = {card(ace, hearts), card(2, hearts)}
    play: [pass, pass, pass]
    winner: blue
