game: hearts.yaml
examples:
  - name: the 2 of clubs leads the first trick
    given: hand[north] = {card(2, clubs), card(9, clubs), card(3, diamonds)}
    legal: play 2-clubs
    illegal: [play 9-clubs, play 3-diamonds]
  - name: a player must follow suit
    given:
      - hand[north] = {card(2, clubs)}
      - hand[east] = {card(4, clubs), card(ace, clubs), card(3, diamonds)}
    play: play 2-clubs
    legal: [play 4-clubs, play ace-clubs]
    illegal: play 3-diamonds
  - name: no points go on the first trick, unless a player holds nothing else
    given:
      - hand[north] = {card(2, clubs)}
      - hand[east] = {card(5, hearts), card(6, hearts)}
      - hand[south] = {card(queen, spades), card(king, spades), card(7, hearts)}
    play: [play 2-clubs, play 5-hearts]
    legal: play king-spades
    illegal: [play queen-spades, play 7-hearts]
  - name: a heart cannot be led until hearts are broken
    given:
      - last_trick = {card(2, clubs)}
      - hand[north] = {card(5, hearts), card(queen, spades)}
    legal: play queen-spades
    illegal: play 5-hearts
  - name: the highest card of the suit that was led takes the trick, and the queen of spades breaks hearts
    given:
      - last_trick = {card(2, clubs)}
      - hand[north] = {card(5, diamonds), card(3, clubs)}
      - hand[east] = {card(queen, spades), card(4, clubs)}
      - hand[south] = {card(9, diamonds), card(5, clubs), card(2, hearts)}
      - hand[west] = {card(ace, clubs), card(6, clubs)}
    play: [play 5-diamonds, play queen-spades, play 9-diamonds, play ace-clubs]
    expect: me == south and taken[south] == 13
    legal: play 2-hearts
  - name: shooting the moon gives 26 points to everyone else, and the lowest score wins
    given:
      - taken[north] = 22
      - score[north] = 40
      - score[east] = 74
      - score[south] = 20
      - score[west] = 15
      - hand[north] = {card(ace, hearts)}
      - hand[east] = {card(2, hearts)}
      - hand[south] = {card(3, hearts)}
      - hand[west] = {card(4, hearts)}
    play: [play ace-hearts, play 2-hearts, play 3-hearts, play 4-hearts]
    expect: score[north] == 40 and score[east] == 100 and score[west] == 41
    winner: north
  - name: below the target, there is another deal, with passing to the right
    given:
      - score[north] = 98
      - hand[north] = {card(ace, clubs)}
      - hand[east] = {card(2, hearts)}
      - hand[south] = {card(3, clubs)}
      - hand[west] = {card(4, clubs)}
    play: [play ace-clubs, play 2-hearts, play 3-clubs, play 4-clubs]
    expect: score[north] == 99 and taken[north] == 0 and not broken and receiver == west
    legal: deal 2-hearts
