game: little_kingdom.yaml
examples:
  - name: the money in the hand pays for a card
    given: hand[red] = [copper, copper, silver, farm]
    legal: [buy forge, no_purchase]
    illegal: [buy fair]
  - name: land that is bought scores, and the turn ends with a new hand
    given: hand[red] = [gold, silver]
    play: buy manor
    expect: [points(red) == 6, "discards[red] == bag([silver, gold, manor])"]
    legal: [deal copper]
  - name: the discards are shuffled only when the deck runs out
    given: ["hand[red] = [forge]", "deck[red] = [farm]", "discards[red] = [gold, gold, gold]"]
    play: [play forge, deal farm, deal gold, deal gold]
    expect: [coins == 6, "count(deck[red]) == 1", "not discards[red]"]
  - name: a hamlet allows two more deeds
    given: hand[red] = [hamlet, raid, raid, raid]
    play: [play hamlet, deal farm, play raid, play raid]
    expect: coins == 4
    illegal: [play raid]
  - name: a raid passes by a wall
    players: 3
    given:
      - hand[red] = [raid]
      - hand[blue] = [wall, gold, gold, gold, gold]
      - hand[green] = [gold, gold, gold, farm, farm]
    play: play raid
    expect: [me == green, "victims == {green}"]
    legal: [drop farm farm, drop gold farm]
  - name: the last blight goes to the next player
    players: 3
    given: ["hand[red] = [hex]", "supply = [blight, shire]"]
    play: [play hex, deal farm, deal farm]
    expect: [points(blue) == 2, points(green) == 3]
  - name: a bonfire burns up to four cards for good
    given: hand[red] = [bonfire, copper, copper, copper, farm, farm]
    play: [play bonfire, burn copper copper farm farm]
    expect: [count(owned(red)) == 6, points(red) == 1, coins == 1]
  - name: a barter gains a card that costs up to two more
    given: hand[red] = [barter, farm]
    play: play barter
    legal: [trade farm forge, trade farm copper]
    illegal: [trade farm manor]
  - name: a royal decree plays a deed twice
    given: hand[red] = [royal_decree, fair]
    play: [play royal_decree, double fair, deal farm, deal farm]
    expect: [coins == 2, purchases == 3]
  - name: the last shire ends the game
    given: ["hand[red] = [gold, gold, silver]", "supply -= [shire, shire, shire, shire, shire, shire, shire]"]
    play: [buy shire, deal copper, deal copper, deal copper, deal copper, deal copper]
    winner: red
