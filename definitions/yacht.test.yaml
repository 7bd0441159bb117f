game: yacht.yaml
examples:
  - name: a number's box scores the dice of that face
    play: [roll 4, roll 1, roll 4, roll 6, roll 4, score fours]
    expect: sheet[red, fours] == 12 and me == blue
  - name: a full house scores all the dice, and is not four of a kind
    play: [roll 2, roll 2, roll 5, roll 5, roll 5]
    expect: worth(full_house) == 19 and worth(four_of_a_kind) == 0 and worth(choice) == 19
  - name: four of a kind scores all the dice, and is not a full house
    play: [roll 2, roll 5, roll 5, roll 5, roll 5]
    expect: worth(four_of_a_kind) == 22 and worth(full_house) == 0 and worth(yacht) == 0
  - name: a yacht may stand for either
    play: [roll 3, roll 3, roll 3, roll 3, roll 3]
    expect: worth(yacht) == 50 and worth(four_of_a_kind) == 15 and worth(full_house) == 15
  - name: in traditional scoring, four of a kind counts four dice
    options: {scoring: traditional}
    play: [roll 6, roll 6, roll 4, roll 6, roll 6, score four_of_a_kind]
    expect: sheet[red, four_of_a_kind] == 24
  - name: in traditional scoring, five alike as four of a kind count four dice too
    options: {scoring: traditional}
    play: [roll 3, roll 3, roll 3, roll 3, roll 3, score four_of_a_kind]
    expect: sheet[red, four_of_a_kind] == 12
  - name: in traditional scoring, five alike are no full house
    options: {scoring: traditional}
    play: [roll 2, roll 2, roll 2, roll 2, roll 2, score full_house]
    expect: sheet[red, full_house] == 0
  - name: in traditional scoring, a full house still scores all the dice
    options: {scoring: traditional}
    play: [roll 2, roll 2, roll 5, roll 5, roll 5]
    expect: worth(full_house) == 19 and worth(four_of_a_kind) == 0
  - name: the straights are not alike
    play: [roll 5, roll 4, roll 3, roll 2, roll 1]
    expect: worth(little_straight) == 30 and worth(big_straight) == 0
  - name: dice that are picked up must be thrown
    play: [roll 1, roll 2, roll 3, roll 4, roll 4, pick 1, pick 4]
    legal: [throw, pick 4]
    illegal: [score, pick 1]
  - name: a kept die may be thrown later, and the third throw is the last
    play: [roll 1, roll 2, roll 3, roll 4, roll 4, pick 4, throw, roll 6, pick 1, throw, roll 5]
    expect: worth(big_straight) == 30
    illegal: [pick, throw]
  - name: a box is filled once, and the highest total wins
    given:
      - open[red] = {yacht}
      - open[blue] = {ones}
    play: [roll 6, roll 6, roll 6, roll 6, roll 5, score yacht, roll 1, roll 2, roll 2, roll 2, roll 2, score ones]
    winner: blue
