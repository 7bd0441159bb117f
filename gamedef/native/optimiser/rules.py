"""Which rewrite rules apply to which operators.

A rule takes a term whose operands are already simplified, and gives an equivalent simpler term, or None. It may drop a
fault, and never adds one. Where a rule drops an operand, it keeps it in a SEQ so that its fault is usually kept too.
"""

from gamedef.native.optimiser import arrays, control, loops, scalars, sets, tables, while_loops
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import Rule

# An operator's rules are tried in this order.
_OPERATORS_BY_RULE: dict[Rule, list[Op]] = {
    control.simplify_seq: [Op.SEQ],
    control.simplify_let: [Op.LET],
    control.simplify_choose: [Op.CHOOSE],
    control.simplify_while: [Op.WHILE],
    control.simplify_block: [Op.BLOCK],
    control.inline_call: [Op.CALL],
    arrays.compare_small_array: [Op.EQUAL],
    tables.fold: [op for op in Op if op.info.fold],
    tables.simplify_lookup: [Op.LOOKUP],
    sets.merge_holdings: [Op.UNION, Op.INTER, Op.MINUS],
    sets.simplify_union: [Op.UNION],
    sets.simplify_inter: [Op.INTER],
    sets.simplify_minus: [Op.MINUS],
    sets.simplify_shift: [Op.SHIFT],
    sets.simplify_move: [Op.MOVE],
    sets.hoist_condition: [Op.SLIDE],
    sets.drop_if_operand_empty: [Op.SLIDE, Op.FLOOD, Op.HOLDING],
    sets.simplify_single: [Op.SINGLE],
    sets.simplify_piece_at: [Op.PIECE_AT],
    sets.simplify_contains: [Op.CONTAINS],
    sets.simplify_nonempty: [Op.NONEMPTY],
    sets.simplify_size: [Op.SIZE],
    sets.simplify_range: [Op.RANGE],
    sets.simplify_bag_count: [Op.BAG_COUNT],
    sets.simplify_convert: [Op.CONVERT],
    loops.simplify_loop: [op for op in Op if op.info.is_loop],
    scalars.simplify_not: [Op.NOT],
    scalars.simplify_logic: [Op.AND, Op.OR],
    scalars.simplify_equal: [Op.EQUAL],
    scalars.simplify_less: [Op.LESS],
    scalars.simplify_arithmetic: [Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.MOD, Op.MIN, Op.MAX],
    scalars.simplify_narrow: [Op.NARROW],
    scalars.simplify_guard: [Op.GUARD],
    while_loops.while_to_slide: [Op.WHILE],
    while_loops.simplify_only_in_set: [Op.CONTAINS],
    while_loops.simplify_set_of_only: [Op.SINGLE],
    while_loops.simplify_only_is_none: [Op.EQUAL],
}
RULES = {op: [rule for rule, ops in _OPERATORS_BY_RULE.items() if op in ops] for op in Op}
