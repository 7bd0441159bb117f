game: spades.yaml
examples:
  - name: a spade cannot be led until spades are broken
    given: hand[north] = {card(ace, spades), card(3, clubs)}
    legal: play 3-clubs
    illegal: play ace-spades
  - name: a player who can follow suit may not trump
    given:
      - hand[north] = {card(3, clubs)}
      - hand[east] = {card(2, clubs), card(2, spades)}
    play: play 3-clubs
    legal: play 2-clubs
    illegal: play 2-spades
  - name: the lowest spade beats an ace, and breaks spades
    given:
      - hand[north] = {card(ace, clubs), card(3, hearts)}
      - hand[east] = {card(2, spades), card(3, spades), card(4, hearts)}
      - hand[south] = {card(4, clubs), card(5, hearts)}
      - hand[west] = {card(ace, diamonds), card(6, hearts)}
    play: [play ace-clubs, play 2-spades, play 4-clubs, play ace-diamonds]
    expect: me == east and tricks[east] == 1
    legal: play 3-spades
  - name: a contract scores 10 a trick and 1 a bag, a failed one loses 10 a trick, and the tenth bag costs 100
    given: |
      bags[north_south] = 8
      for p in players:
        bid[p] = 2 if p.team == north_south else 4
        tricks[p] = 3
      hand[north] = {card(ace, clubs)}
      hand[east] = {card(2, clubs)}
      hand[south] = {card(3, clubs)}
      hand[west] = {card(4, clubs)}
    play: [play ace-clubs, play 2-clubs, play 3-clubs, play 4-clubs]
    expect:
      - score[north_south] == 40 + 3 - 100 and bags[north_south] == 1
      - score[east_west] == -80 and bags[east_west] == 0
      - me == east
  - name: nil wins or loses 100, and its tricks do not help the partner
    given: |
      score[east_west] = 320
      bid[south] = 5
      tricks[south] = 4
      bid[west] = 8
      tricks[west] = 8
      hand[north] = {card(ace, clubs)}
      hand[east] = {card(2, clubs)}
      hand[south] = {card(3, clubs)}
      hand[west] = {card(4, clubs)}
    play: [play ace-clubs, play 2-clubs, play 3-clubs, play 4-clubs]
    expect: score[north_south] == -100 - 50 + 1 and score[east_west] == 320 + 100 + 80
    winner: [east, west]
