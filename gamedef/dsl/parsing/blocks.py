"""Groups tokens into lines, and lines into blocks by their indentation."""

from dataclasses import dataclass, field

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import Diagnostic, Mistake, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.tokens import CLOSERS, Token, too_deep
from gamedef.dsl.parsing.trees import Header, build_tree
from gamedef.dsl.reading.nodes import Text

MAX_SYNTAX_ERRORS = 50  # in one block; more would only be noise

_CONTINUES_LINE = frozenset({"and", "or", "|", "&", "+", "MULTIPLY", "COMPARE", "in", ".."})
_NEEDS_OPERAND = _CONTINUES_LINE | {"-", "not", "=", "UPDATE"}


def _paired_brackets(tokens: list[Token]) -> dict[int, int]:
    """Maps the index of each opening bracket to that of its closing bracket, if it has one."""
    pairs, opened = {}, []
    for at, token in enumerate(tokens):
        if token.kind in CLOSERS:
            opened.append(at)
        elif token.kind in CLOSERS.values() and opened:
            pairs[opened.pop()] = at
        elif token.kind in ("let", "while", "return", "UPDATE"):
            opened.clear()  # a statement cannot be inside brackets, so any still open were never closed
    return pairs


def _logical_lines(tokens: list[Token]) -> list[list[Token]]:
    """A line continues inside brackets, before an operator, and after one if the next line is indented further."""
    lines: list[list[Token]] = []
    pairs = _paired_brackets(tokens)
    bracketed_until = -1
    for at, token in enumerate(tokens):
        if not lines:
            lines.append([])
        elif token.indent is not None and at > bracketed_until and token.kind not in _CONTINUES_LINE:
            deeper = token.indent > (lines[-1][0].indent or 0)
            last = tokens[at - 1].kind
            if not (last in ("and", "or") or deeper and last != ":" and (last in _NEEDS_OPERAND or token.kind == "-")):
                lines.append([])
        lines[-1].append(token)
        bracketed_until = max(bracketed_until, pairs.get(at, -1))
    return lines


@dataclass
class _LogicalLine:
    first: Token
    tree: syntax.Tree | None  # None when the line has a mistake
    inner: list["_LogicalLine"] = field(default_factory=list)

    @property
    def indent(self) -> int:
        return self.first.indent or 0

    @property
    def opens_block(self) -> bool:
        return isinstance(self.tree, Header) and self.tree.inline is None


def parse_lines(node: Text, tokens: list[Token]) -> syntax.Block:
    """Parses tokens of `node` as statements. Raises one Mistake, with a diagnostic for each line that is wrong."""
    found: list[Diagnostic] = []
    lines = []
    for line in _logical_lines(tokens):
        try:
            if line[0].kind == "-":
                raise mistake("E150", "a statement does not start with `-`", line[0].span, "remove it")
            lines.append(_LogicalLine(line[0], build_tree(node, line, "line")))
        except Mistake as error:
            found += error.diagnostics
            lines.append(_LogicalLine(line[0], None))
            if len(found) >= MAX_SYNTAX_ERRORS:
                raise Mistake(*found) from None
    misplaced: list[Diagnostic] = []
    nested = _nest(lines, misplaced)
    block = _block(nested, found) if not misplaced else ()
    if found or misplaced:
        raise Mistake(*sorted(found + misplaced[:MAX_SYNTAX_ERRORS], key=lambda diagnostic: diagnostic.span.start))
    return block


def _nest(lines: list[_LogicalLine], found: list[Diagnostic]) -> list[_LogicalLine]:
    """Nests the lines by their indentation, and returns the outermost."""
    top: list[_LogicalLine] = []
    levels = [top]
    for line in lines:
        previous = levels[-1][-1] if levels[-1] else None
        if previous and line.indent > previous.indent:
            if previous.tree and line.tree and not previous.opens_block:
                remedy = "line it up with the line before; only a line that ends in `:` opens a block"
                found.append(Diagnostic("E157", "this line is indented too far", line.first.span, remedy))
            levels.append(previous.inner)
            if len(levels) > limits.NESTING + 1:
                raise too_deep(line.first.span)
        elif previous:
            while len(levels) > 1 and line.indent <= levels[-2][-1].indent:
                levels.pop()
            if line.indent not in (levels[-1][0].indent, levels[-1][-1].indent) and not found:
                remedy = "indent it exactly as far as the other lines of its block"
                found.append(Diagnostic("E157", "this line lines up with no line above it", line.first.span, remedy))
        levels[-1].append(line)
    return top


def _block(lines: list[_LogicalLine], found: list[Diagnostic]) -> syntax.Block:
    """Makes statements of nested lines, joining each `if` with its `elif`s and `else`."""
    statements: list[syntax.Statement] = []
    branches: list[tuple[syntax.Expression, syntax.Block]] = []  # of the `if` that is still open
    for at, line in enumerate(lines):
        tree = line.tree
        body = _block(line.inner, found)
        if isinstance(tree, syntax.Statement):
            statements.append(tree)
        if not isinstance(tree, Header):
            continue
        body = (tree.inline,) if tree.inline else body
        if line.opens_block and not line.inner:
            remedy = "indent the statements that belong to it, on the lines below"
            found.append(Diagnostic("E157", f"this `{tree.keyword}` has nothing under it", tree.span, remedy))
        if tree.keyword == "for":
            statements.append(syntax.For(tree.span, tree.parts[0], tree.parts[1], body))
        elif tree.keyword == "while":
            statements.append(syntax.While(tree.span, tree.parts[0], body))
        elif tree.keyword != "if" and not branches:
            if at == 0 or lines[at - 1].tree and lines[at - 1].first.kind != "elif":
                remedy = "line it up with its `if`, in the same block of text, with no other statement between them"
                found.append(Diagnostic("E157", f"this `{tree.keyword}` follows no `if`", line.first.span, remedy))
        else:
            if tree.keyword == "if":
                start = tree.span
            if tree.keyword != "else":
                branches.append((tree.parts[0], body))
            following = lines[at + 1].tree if at + 1 < len(lines) else None
            if tree.keyword == "else" or not (isinstance(following, Header) and following.keyword in ("elif", "else")):
                statements.append(syntax.If(start, tuple(branches), body if tree.keyword == "else" else ()))
                branches = []
    return tuple(statements)
