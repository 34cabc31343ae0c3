"""Rewrites a module's syntax tree so that its functions count their own steps."""

from __future__ import annotations

import ast
import builtins
import operator
from typing import Any, Union

from . import calls, meter, operators

FunctionNode = Union[ast.FunctionDef, ast.AsyncFunctionDef]

# The name in the `operator` module of each operator that the syntax tree has.
OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.MatMult: "matmul", ast.Div: "truediv",
    ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.Pow: "pow", ast.LShift: "lshift",
    ast.RShift: "rshift", ast.BitOr: "or", ast.BitAnd: "and", ast.BitXor: "xor",
    ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge",
}  # fmt: skip


def helper(function: Any) -> ast.expr:
    """An expression for one of our own functions, which is made a built-in under a private name."""
    name = f"__ludometer_{function.__name__}__"
    setattr(builtins, name, function)
    return ast.Name(name, ast.Load())


def is_generator(node: ast.AST) -> bool:
    """Whether the body of a function yields, leaving aside the functions inside it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.Yield, ast.YieldFrom)):
            return True
        if not isinstance(child, (ast.FunctionDef, ast.Lambda)) and is_generator(child):
            return True
    return False


class StepCounter(ast.NodeTransformer):
    """Adds a step to each statement in a function, and a charge to each built-in operation."""

    def __init__(self, file: str, source: bytes) -> None:
        self.file = file
        # Indexing is charged for only where it might walk along a deque, since it is so common.
        self.may_index_deques = b"deque" in source
        self.function = ""
        self.extent = (0, 0)
        self.sites: dict[int, int] = {}

    def site(self, node: ast.expr | ast.stmt) -> ast.expr:
        if node.lineno not in self.sites:
            line = meter.Line(self.file, node.lineno, self.function, self.extent)
            self.sites[node.lineno] = meter.add_line(line)
        return ast.Constant(self.sites[node.lineno])

    def call(self, function: Any, at: ast.expr | ast.stmt, *args: ast.expr) -> ast.expr:
        """A call of one of our own functions, with the site of `at` as its first argument."""
        return ast.copy_location(
            ast.Call(helper(function), [self.site(at), *args], []), at
        )

    def statement(self, function: Any, at: ast.stmt, *args: ast.expr) -> ast.stmt:
        return ast.copy_location(ast.Expr(self.call(function, at, *args)), at)

    def visit(self, node: ast.AST) -> Any:
        is_scope = isinstance(
            node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
        )
        if not self.function and not is_scope:
            # Code at the top of a module is not part of any call.
            return self.generic_visit(node)
        if not self.function or not isinstance(node, ast.stmt):
            return super().visit(node)
        step = self.statement(meter.step, node)
        rewritten = super().visit(node)
        return [step, *rewritten] if isinstance(rewritten, list) else [step, rewritten]

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        return [new for statement in statements for new in self.visit(statement)]

    def enter_function(self, node: FunctionNode | ast.Lambda, name: str) -> str:
        """Makes `name` the current function, and returns the one around it."""
        outer = self.function
        if not outer:
            self.extent = (node.lineno, node.end_lineno or node.lineno)
        self.function = name
        return outer

    def visit_FunctionDef(self, node: FunctionNode) -> ast.AST:
        outer = self.enter_function(node, node.name)
        docstring = node.body[:1] if ast.get_docstring(node) is not None else []
        body = self.block(node.body[len(docstring) :])
        # A generator's frame is on the heap, and does not count towards the depth.
        if body and isinstance(node, ast.FunctionDef) and not is_generator(node):
            leave = ast.Expr(ast.Call(helper(meter.leave), [], []))
            body = [self.statement(meter.enter, node), ast.Try(body, [], [], [leave])]
        node.body = docstring + body
        self.function = outer
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        outer = self.enter_function(node, self.function or "<lambda>")
        node.body = ast.BoolOp(
            ast.And(), [self.call(meter.step, node), self.visit(node.body)]
        )
        self.function = outer
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        outer, self.function = self.function, ""
        self.generic_visit(node)
        self.function = outer
        return node

    def visit_For(self, node: ast.For | ast.While) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, self.statement(meter.step, node))
        return node

    visit_While = visit_For

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        step = self.call(meter.step, node.target)
        self.generic_visit(node)
        node.ifs.insert(0, step)
        return node

    def visit_match_case(self, node: Any) -> Any:
        # A pattern may hold only literals.
        node.guard = node.guard and self.visit(node.guard)
        node.body = self.block(node.body)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        # The frames of these must be the user's own, and they take constant time.
        if not (
            isinstance(node.func, ast.Name)
            and node.func.id in ("super", "len", "range")
        ):
            node.func = self.call(calls.callee, node, node.func)
        return node

    def operate(
        self,
        at: ast.expr | ast.stmt,
        op: ast.AST,
        left: ast.expr,
        right: ast.expr,
        *,
        in_place: bool = False,
        is_append: bool = False,
    ) -> ast.expr:
        name = OPERATORS[type(op)]
        operation = getattr(operator, f"__i{name}__" if in_place else f"__{name}__")
        if is_append:
            return self.call(operators.append, at, helper(operation), left, right)
        is_power = isinstance(op, (ast.Pow, ast.LShift))
        apply = operators.power if is_power else operators.arithmetic
        return self.call(apply, at, helper(operation), left, right)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return self.operate(node, node.op, node.left, node.right)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        left, op, right = node.left, node.ops[0], node.comparators[0]
        if len(node.ops) > 1 or isinstance(op, (ast.Is, ast.IsNot)):
            return node
        if not isinstance(op, (ast.In, ast.NotIn)):
            return self.operate(node, op, left, right)
        search = self.call(operators.contains, node, left, right)
        return search if isinstance(op, ast.In) else ast.UnaryOp(ast.Not(), search)

    def key(self, node: ast.expr) -> ast.expr:
        """The subscript `node` as an expression that can stand alone."""
        if isinstance(node, ast.Tuple):
            return ast.Tuple([self.key(item) for item in node.elts], ast.Load())
        if not isinstance(node, ast.Slice):
            return node
        parts = [
            part or ast.Constant(None) for part in (node.lower, node.upper, node.step)
        ]
        return ast.Call(helper(slice), parts, [])

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        may_cost = isinstance(node.slice, ast.Slice) or self.may_index_deques
        if may_cost and isinstance(node.ctx, ast.Load):
            return self.call(operators.get_item, node, node.value, self.key(node.slice))
        return node

    def visit_Starred(self, node: ast.Starred) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = self.call(operators.read, node, node.value)
        return node

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        self.generic_visit(node)
        for index, key in enumerate(node.keys):
            if key is None:
                node.values[index] = self.call(operators.read, node, node.values[index])
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                part.value = self.visit(part.value)
        return self.call(operators.built, node, node)

    def visit_Delete(self, node: ast.Delete) -> list[ast.stmt]:
        self.generic_visit(node)
        statements = []
        for target in node.targets:
            if isinstance(target, ast.Subscript):
                key = self.key(target.slice)
                statements.append(
                    self.statement(operators.delete_item, node, target.value, key)
                )
            else:
                statements.append(ast.copy_location(ast.Delete([target]), node))
        return statements

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        target, value = node.targets[0], node.value
        if (
            isinstance(target, ast.Name)
            and isinstance(value, ast.BinOp)
            and isinstance(value.op, ast.Add)
            and isinstance(value.left, ast.Name)
            and value.left.id == target.id
        ):
            right = self.visit(value.right)
            node.value = self.operate(node, value.op, value.left, right, is_append=True)
            return node
        self.generic_visit(node)
        if len(node.targets) > 1:
            return node
        if isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Slice):
            key = self.key(target.slice)
            return self.statement(
                operators.set_slice, node, node.value, target.value, key
            )
        if any(isinstance(part, ast.Starred) for part in getattr(target, "elts", [])):
            node.value = self.call(operators.read, node, node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        self.generic_visit(node)
        target = node.target
        statements: list[ast.stmt] = []

        def evaluate_once(name: str, value: ast.expr) -> ast.expr:
            statements.append(
                ast.copy_location(
                    ast.Assign([ast.Name(name, ast.Store())], value), node
                )
            )
            return ast.Name(name, ast.Load())

        current: ast.expr
        if isinstance(target, ast.Name):
            current = ast.Name(target.id, ast.Load())
        elif isinstance(target, ast.Attribute):
            target.value = evaluate_once("__ludometer_owner__", target.value)
            current = ast.Attribute(target.value, target.attr, ast.Load())
        else:
            target.value = evaluate_once("__ludometer_owner__", target.value)
            target.slice = evaluate_once("__ludometer_key__", self.key(target.slice))
            current = ast.Subscript(target.value, target.slice, ast.Load())
        is_append = isinstance(target, ast.Name) and isinstance(node.op, ast.Add)
        value = self.operate(
            node, node.op, current, node.value, in_place=True, is_append=is_append
        )
        return [*statements, ast.copy_location(ast.Assign([target], value), node)]


def with_step_counts(source: bytes, file: str) -> ast.Module:
    """The syntax tree of `source`, in which every function counts its steps."""
    tree = ast.parse(source, file)
    StepCounter(file, source).generic_visit(tree)
    # Locations are filled in last, so that a traceback points at the user's own lines.
    return ast.fix_missing_locations(tree)
