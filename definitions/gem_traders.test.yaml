game: gem_traders.yaml
examples:
  - name: up to three gems of different colours, in any order, or a pair from a full stack
    given: ["deck = {}", bank -= red]
    legal: [take white green red, take red white, take black, pair blue]
    illegal: [pair red]
  - name: a card that you own makes later ones cheaper
    given: ["deck = {}", "market = {white2}", "owned[ann] = {red1}", "gain([red, red, black])"]
    play: buy white2
    expect: ["purse[ann] == bag([red])", "count(bank, red) == 3"]
  - name: gold pays only for what is lacking
    given: ["deck = {}", "market = {white2, white3}", "gain([red, red])", "gold[ann] = 2"]
    play: buy white2
    expect: ["gold[ann] == 1", "not purse[ann]"]
  - name: a reserved card brings a gold, and is replaced from its own tier
    given: ["market = {white1, blue1, green1, red12}", deck -= market]
    play: reserve red12
    expect: ["gold[ann] == 1", "reserved[ann] == {red12}"]
    legal: [refill blue12]
    illegal: [refill red1]
  - name: nobody reserves a fourth card, or buys another's
    given:
      - deck = {}
      - market = {red12}
      - reserved[ann] = {red3, red8, red10}
      - reserved[bob] = {red2}
      - gold[ann] = 5
    legal: [buy red3]
    illegal: [reserve, buy red2]
  - name: gems over the limit go back
    options: {limit: 6}
    given: ["deck = {}", "gain([red, red, blue, blue])", "gold[ann] = 1"]
    play: take white green black
    legal: [give_back red red, give_back white blue]
    illegal: [give_back white white]
  - name: a noble visits, and the round is played out
    options: {goal: 5}
    given: ["deck = {}", "owned[ann] = {white1, white2, white3, blue1, blue2, blue3}"]
    play: [take red, visit duke, take red]
    expect: score(ann) == 5
    winner: ann
  - name: the fewest cards break a tie
    options: {goal: 5}
    given: ["deck = {}", "owned[ann] = {red1, red8, red10}", "owned[bob] = {blue8, blue10}"]
    play: [take red, take red]
    winner: bob
