"""The grammar that definitions are drawn from. A row is `weight  what it gives  =  text`, with holes in backticks.

    `cell`, `cell?`      a value; one that may be `none`. With `*`, it may if the whole may
    `set T`, `bag T`, `list T`, `many T` (any of the three), `some T` (whatever may stand for a set)
    `test`               anything, for its truth
    `lit T`, `leaf …`    a literal; something short
    `fit 1 3`            a number in those bounds
    `for T`, `x`         a loop's binding, perhaps with filters, and its variable. `each T` has no filters
    `0`                  the row's first hole again

`T` is any sort that a set can hold, and `V` also `int` or `bool`. `U` and `W` are drawn afresh. A `num` has small
bounds, and an `int` may have none. A row whose weight has `!` may fault, so careful games leave it out.
"""

GENERAL = """
3 V* = `V*` if `test` else `V*`
1 V? = `V?` if `test` else none
1 V? = none if `test` else `V`
2 V? = first(`V?` for `for U?`)
1 V? = min(`V` for `for U?`)
1 V? = max(`V` for `for U?`)
1 V = min(`V`, `V`)
1 V = max(`V`, `V`, `V`)
2 T? = first(`many T?`)
2 T? = first(`x` for `for T?`)
1 T? = min(`many T`)
1 T? = max(`many T`)
1 T? = top(`list T?`)
1 T? = `list T?`[`fit -1 3`]
1 T? = `list T?`[`int`]

3 bool = not `test`
5 bool = `test` and `test`
5 bool = `test` or `test`
1 bool = `test` and `test` and not `test`
5 bool = `U?` == `U?`
4 bool = `U?` != `U?`
1 bool = `U?` == none
1 bool = `U?` != none
1 bool = `U` < `U`
1 bool = `U` >= `U`
1 bool = `bool` == `bool`
1 bool = `bool` != `bool`
3 bool = `int` < `int`
2 bool = `int` <= `lit num`
2 bool = `int` > `lit num`
1 bool = `int` >= `int`
1 bool = `int?` == `int?`
2 bool = `int` % 2 == 0
1 bool = `int?` in `int`..`int`
1 bool = `int?` in `many num?`
1 bool = `U?` in set(`U?`)
1 bool = `U?` in [`leaf U?`, `leaf U?`]
1 bool = not `num`..`num`
6 bool = `U?` in `some U`
3 bool = `U?` not in `many U?`
1 bool = `set U` == `set U`
1 bool = `set U` != {}
1 bool = `bag U` == `bag U`
1 bool = `list U?` != `list U?`
4 bool = any(`test` for `for U?`)
2 bool = all(`test` for `for U?`)
1 bool = any(`test` for `for U` for `for W`)
1 bool = any(`many U?`)
1 bool = not set(`x` for `for U`) & `lit set U`
1 bool = all(`many U?`)

2 num = `num` + `lit num`
1 num = `num` - `num`
1 num = -`num`
1 num = abs(`num`)
1 num = `leaf num` * 2
1 num = `num` // 2
1 num = `num` // -3
2 num = `int` % 4
1 num = `int` % 7 - 3
1 num = `int` % -3
1 num = max(-2, min(`int`, 5))
3 num = count(`set U`)
1 num = count(`U?` for `each W`) % 5
1 num = 1 if `test` else 0
1 num? = index(`lit list U`, `U?`)

4 int = `int` + `int`
3 int = `int` - `int`
1 int = `num` * `num`
1 int = `int` * `lit num`
1 int = -`int`
1 int = abs(`int`)
1 int = `int` // `fit 1 5`
1 int = `int` // `fit -4 -1`
1 int = `int` % `fit 1 9`
1 int = `int` % `fit -5 -2`
1 int = `int` // `leaf num` if `1` else 0
1 int = `int` % `leaf int` if `1` != 0 else 1
1 int = (2147483647 - abs(`int`)) // `fit 100000 100003`
1 int = (-2147483648 + abs(`int`)) % 1000
1 int = `fit -3 3` * 715827882 // 65536
2 int = count(`many U?`)
3 int = count(`x` for `for U?`)
1 int = count(`x` for `for U` for `for W?`)
2 int = count(`bag U`, `U?`)
1 int = count(`list U?`, `U?`)
1 int = count(`bag num`, `int?`)
3 int = sum(`int` for `for U?`)
1 int = sum(`many num`)
1 int = sum(`int` for `for int`)
1 int = sum(`int` for `for U` for `for W`)
2 int? = index(`list U?`, `U?`)
3! int = `int` // `int`
2! int = `int` % `num`
2! int = `int` * `int` * 40000
2! int = 2147483640 + `int`
1! int = -2147483647 - `num`
1! int = sum(1000000000 - `num` for `for U`)
1! int = abs(-2147483647 - `fit -1 1`)
1! int = (-2147483647 - `fit 0 1`) // `fit -2 -1`

5 set T = `some T` | `set T`
1 set T = `T?` | `T?`
1 set T = `set T` + `some T`
4 set T = `set T` & `some T`
1 set T = `many T?` & `many T?`
4 set T = `set T` - `some T`
2 set T = {`T?`, `T?`}
1 set T = {`T?`, `many T?`}
2 set T = set(`some T`) | `leaf set T`
1 set T = set(`T?`)
1 set T = set(`many T?`)
5 set T = set(`x` for `for T?`)
2 set T = set(`T?` for `for U?`)
1 set T = set(`T?` for `for U` for `for W`)
3 set T = union(`set T` for `for U?`)
1 set T = union(`many T?` for `for U`)
1 set T = union([`set T`, `set T`])
1 set T = [`set T`, `set T`][`fit -1 2`]
1 set T = first(`set T` for `for U`)
2 set T = best(`int` for `for T?`)
1 set T = best(`U` for `for T` for `for W`)
2 set T = `set T` if `test` else `some T`
1 set T = `set T` if `test` else {}
1 set num = `set num` - `int?`
1 set num = `set num` & `int?`

2 bag T = bag(`many T?`)
1 bag T = bag(`T?`)
2 bag T = bag(`T?` for `for U?`)
2 bag T = bag(`x` for `for T?`)
1 bag T = bag(`many T?` for `for U`)
2 bag T = `bag T` + `many T?`
1 bag T = `leaf bag T` + max(`0`)
1 bag T = `leaf bag T` - first(`0`)
1 bag T = `leaf bag T` - (`0` & `some T`)
1 bag T = `leaf bag T` - `leaf T?` if `1` in `0` else `0`
1 bag T = `bag T` if `test` else `bag T`
1 bag T = `bag T` if `test` else {}
2! bag T = `bag T` - `T?`
1! bag T = `bag T` - `many T?`
2! bag T = `bag T` + `T?`

3 list T* = [`T*`, `T*`]
2 list T* = [`T*`, `leaf T*`, `leaf T*`, `0`]
1 list T* = [`T*`]
1 list T? = [`T?`, none, `T?`]
1 list T* = [`lit list T`, `T*`]
2 list T* = `list T*` + `T*`
1 list T* = `list T*` + `list T*`
1 list T* = `list T*` + `set T`
2 list T* = `list T*` - `T?`
1 list T* = `list T*` - `many T?`
1 list T* = `list T*` if `test` else `list T*`
1 list T* = `list T*` if `test` else []
1 list T = list(`set T`)
1 list T* = list(`x` for `for T*`)
1 list T* = list(`T*` for `for U?`)
2 list T* = without(`list T*`, `fit -1 3`)
1 list T* = without(`list T*`, `int`)
1 list int = list(`int` for `for U` for `for W`)
1 set T = list(`set T` for `for U`)[turns % 3]
4 list num = `fit -2 2`..`fit 0 5`
1 list num = `num`..`num`
1 list int = [`int`, `int`]
1 list int = `list int` + `int`
1 list int = `list int` - `int`
1 list bool = [`bool`, `bool`]
1 int? = top(`list int`)
1 int? = `list int`[`num`]
1 int? = max(`list int`)
1 bool = `int?` in `list int`

2 player = after(`player`)
1 player = before(`player`)
1 player? = after(`player?`)
2 set player = players - `player?`
8 player = me
3 player = other
2 player = active
1 player = next
2 int = turns
2 num = turns % 3
1 bool = turns % 3 != 1
2 set player = players - me
"""

TEAMS = """
6 team = me.team
4 team = `player`.team
2 team? = `player?`.team
3 set team = team
3 set player = `team?`.members
2 set player = me.team.members - me
2 bool = `player?`.team == me.team
"""

CARDS_WITH_DATA = """
5 bag deed = deed
5 num = `deed`.cost
2 num? = `deed?`.cost
3 bool = `deed`.rare
2 player? = `deed?`.patron
3 list num = `deed?`.steps
1 bool = `deed?`.school == `deed?`.school
2 num = `deed`[ruby if `test` else jade]
1 num? = `deed?`[none if `test` else jade]
2 int = sum(`leaf deed`[g] for g in gem)
"""

BOARD = """
3 set cell = cells
8 set cell = empty
4 set cell = occupied
8 set cell = mine
4 set cell = theirs
1 bool = full
3 set cell = holding(`player?`)
3 set cell = holding(`piece?`)
2 set cell = holding(`kind?`)
1 set cell = holding(`many piece?`)
1 set cell = holding(`many kind?`)
1 set cell = holding(`set player`)
5 set cell = around(`cell?`)
3 set cell = around(`set cell`)
2 set cell = around(`leaf cell?`) & `leaf set cell`
1 set cell = around(around(`leaf cell?`)) - `leaf set cell`
1 set cell = row(`int`)
1 set cell = column(`int`)
3 set cell = flood(`some cell`, `set cell`)
1 set cell = flood(`leaf cell?`, `leaf set cell`)
2 cell? = cell(`int?`, `int?`)
3 cell? = cell(`leaf num`, `leaf num`)
2 bool = cell(`leaf num`, `leaf num`) in `leaf set cell`
2 bool = cell(`leaf cell?`.column, `leaf num` + 1) in `leaf set cell`
2 cell? = cell(`leaf cell?`.column, `fit 0 4`)
3 num? = `cell?`.row
3 num? = `cell?`.column
3 num = count(`set cell`) % 6
2 int = count(around(`leaf cell?`) & `leaf set cell`)
2 bool = count(around(`leaf cell?`) & `leaf set cell`) >= `fit 1 3`
3 bool = `leaf cell?`.row == `num?`
1 bool = `leaf cell?`.column != `leaf cell?`.column
3 bool = `leaf cell?` in `set cell`
2 bool = any(`x` in `leaf set cell` for `each cell`)
2 bag piece = `cell?`.pile
1 int = count(`cell?`.pile, `piece?`)
1 bool = `piece?` in `leaf cell?`.pile
2 kind? = `piece?`.kind
2 player? = `piece?`.owner
2 piece? = piece(`kind?`, `player?`)
"""

# These fault on a shared cell that holds unlike pieces, so `plain cell?` keeps clear of shared cells.
PIECE_AT = """
8 piece? = `plain cell?`.piece
6 kind? = `plain cell?`.kind
6 player? = `plain cell?`.owner
4 bool = `plain cell?`.owner == `leaf player?`
2 bool = `plain cell?`.owner != me
2 bool = `plain cell?`.kind == `leaf kind?`
2 bool = `plain cell?`.piece != `piece?`
3 bool = not `plain cell?`.piece
"""

DIRECTED = """
3 set direction = directions
8 cell? = step(`cell?`, `direction?`)
1 cell? = step(step(`leaf cell?`, `leaf direction`), `1`)
5 set cell = step(`cell?`, `set direction`)
4 set cell = step(`set cell`, `direction?`)
2 set cell = step(`set cell`, `many direction?`)
3 set cell = step(`leaf cell?`, `leaf set direction`) & `leaf set cell`
4 set cell = slide(`some cell`, `some direction`, `set cell`)
3 set cell = slide(`leaf cell?`, `leaf set direction`, `leaf set cell`)
2 set cell = hop(`some cell`, `some direction`, `set cell`)
1 set cell = hop(`leaf cell?`, `leaf set direction`, `leaf set cell`) & `leaf set cell`
1 set cell = union(slide(`leaf cell?`, `x`, `leaf set cell`) for `each direction` if hop(`0`, `x`, `1`) & mine)
2 set cell = slide(`leaf set cell`, directions, `leaf set cell`)
1 set cell = hop(`leaf set cell`, directions, `leaf set cell`) & `leaf set cell`
1 bool = any(step(slide(`leaf cell?`, d, `leaf set cell`), d) & `leaf set cell` for d in directions)
1 set cell = union(step(step(`leaf cell?`, `x`), `x`) for `for direction`)
1 set cell = edge(`some direction`)
2 bool = line(`set cell`, `fit 2 3`)
2 bool = line(`leaf set cell`, `lit num`, `some direction`)
1 bool = line(`some cell`, `int`, `some direction`)
1 bool = line(`leaf set cell` | `leaf cell?`, 3)
2 direction = opposite(`direction`)
1 direction? = opposite(`direction?`)
1 set direction = opposite(`set direction`)
"""

STATEMENTS = r"""
6 = if `test`:\n  `block`
3 = if `test`:\n  `block`\nelse:\n  `block`
1 = if `test`:\n  `block`\nelif `test`:\n  `block`\nelse:\n  `block`
5 = for `each U?`:\n  `loop`
2 = for `each U`:\n  if `test`:\n    `loop`
1 = for `each int`:\n  `loop`
1 = next = `player`
"""

BOARD_STATEMENTS = r"""
6 = put(`piece`, `cell?`)
2 = put(`piece?`, `cell?`)
2 = put(`piece?`, `set cell` & around(`cell?`))
1 = put(`piece`, `some cell`)
2 = clear(`cell?`)
1 = clear(`set cell` & around(`cell?`))
1 = if `leaf piece?` in `leaf cell?`.pile:\n  take(`0`, `1`)
2 = if `leaf cell?` in occupied:\n  move(`0`, `cell?`, max(`0`.pile))
1 = if `plain cell?`.piece:\n  move(`0`, `cell?`)
1 = for `each cell`:\n  put(`piece?`, `x`)
1 = for `each cell`:\n  if `test`:\n    put(`leaf piece`, `cell?`)
1 = for `each cell`:\n  if `test`:\n    clear(`x`)
2! = take(`piece?`, `cell?`)
2! = move(`cell?`, `cell?`)
"""

UNSHARED_STATEMENTS = """
1 = push(`piece?`, `list cell?`)
1 = rotate(`list cell?`)
1 = rotate(`set cell`)
"""

# Numbers that fault unless the test `0` holds, for use behind it.
FAULTING_NUMBERS = [
    "6 // (tally % 2 + 1 if `0` else 0)",
    "(turns % 3 if `0` else none) + 1",
    "spare[turns % 2 if `0` else 2]",
    "spare[(tally % 2) * (1 if `0` else 0) - (0 if `0` else 1)]",
    "count(bag([1, 2, 2]) - [1, 2 if `0` else 1])",
]

# Where a later parameter comes from, given an earlier one, `x`, that is a cell.
DESTINATIONS = """
2 = around(`x`) & `leaf set cell`
1 = around(`x`) - `leaf set cell`
1 = flood(around(`x`), `leaf set cell`)
1 = around(around(`x`)) & empty
1 = `leaf set cell` - `x`
"""

DIRECTED_DESTINATIONS = """
3 = step(`x`, `leaf set direction`) & `leaf set cell`
3 = step(`x`, `set direction`) - mine
2 = (step(`x`, `leaf direction`) & empty) | (step(`x`, `leaf set direction`) & theirs)
2 = slide(`x`, `leaf set direction`, `leaf set cell`)
1 = hop(`x`, `leaf set direction`, `leaf set cell`) & `leaf set cell`
1 = set(step(`x`, `direction?`))
1 = [step(`x`, `leaf direction`), step(`x`, `leaf direction`)]
1 = step(step(`x`, `leaf set direction`) & `leaf set cell`, `leaf set direction`)
2 = (step(`x`, `leaf set direction`) if `test` else around(`x`)) & `leaf set cell`
"""
