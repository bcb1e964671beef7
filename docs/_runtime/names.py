"""Which of a page's names a piece of code may read, and which it may set."""

import ast
import dis
import warnings
from types import CodeType

LOADS = {"LOAD_NAME", "LOAD_GLOBAL", "DELETE_NAME", "DELETE_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS"}
STORES = {"STORE_NAME", "STORE_GLOBAL", "DELETE_NAME", "DELETE_GLOBAL"}
ALWAYS_SET = (ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


def reads_and_sets(code: str) -> tuple[set[str], set[str]]:
    r"""A name counts as read only if the code may come to it before setting it.

    >>> reads_and_sets("total = 0\nwhile more:\n    total += 1")
    ({'more'}, {'total'})
    """
    with warnings.catch_warnings(action="ignore"):
        return _scan(ast.parse(code).body, set()), stored(compile(code, "<block>", "exec"))


def _scan(statements: list[ast.stmt], sets: set[str]) -> set[str]:
    """What these read, given the names that are sure to have been set."""
    reads: set[str] = set()
    for statement in statements:
        match statement:
            case ast.ImportFrom("__future__"):
                pass
            case ast.For(target, over, body, otherwise):
                reads |= _scan([ast.Assign([target], over), *body], set(sets))
                reads |= _scan(otherwise, set(sets))
            case ast.If(test, body, otherwise) | ast.While(test, body, otherwise):
                reads |= _scan([ast.Expr(test), *body], set(sets)) | _scan(otherwise, set(sets))
            case _:
                # In a loop, so that a `break` compiles on its own.
                module = ast.Module([ast.While(ast.Constant(True), [statement], [])], [])
                code = compile(ast.fix_missing_locations(module), "<block>", "exec")
                reads |= loaded(code) - sets
                if isinstance(statement, ALWAYS_SET):
                    sets |= _names(code, {"STORE_NAME"})
    return reads


def loaded(code: CodeType) -> set[str]:
    """The global names that compiled code looks up, with those of the functions inside it."""
    inner = [loaded(each) for each in code.co_consts if isinstance(each, CodeType)]
    return _names(code, LOADS).union(*inner)


def stored(code: CodeType) -> set[str]:
    """The same for the names that it assigns or deletes."""
    inner = [stored(each) for each in code.co_consts if isinstance(each, CodeType)]
    return _names(code, STORES).union(*inner)


def _names(code: CodeType, operations: set[str]) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname in operations}
