"""Reads a REC specification, and writes the same rules and goals for Maude, Haskell and OCaml.

Each operator becomes `f` or `C` and a number, since REC allows names that those languages do not. The programs print
each answer on a line of its own, as a prefix term; `restore_names` turns that back into REC's spelling.
"""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

SECTIONS = {"SORTS", "CONS", "OPNS", "VARS", "RULES", "EVAL", "END-SPEC"}
TOKEN = re.compile(r'''#include[ \t]*"[^"\n]*"|[%#].*|-><-|->/<-|->|<>|\w(?:[\w'"]|-(?=\w))*|\S''')

# A term is read, and written, by recursion.
sys.setrecursionlimit(100000)


@dataclass
class Term:
    name: str
    arguments: list["Term"]


@dataclass
class Operator:
    number: int
    is_constructor: bool
    argument_sorts: list[str]
    sort: str

    def __str__(self) -> str:
        return f"{'C' if self.is_constructor else 'f'}{self.number}"


@dataclass
class Rule:
    left: Term
    right: Term
    conditions: list[tuple[Term, bool, Term]]  # with whether the two must be equal


@dataclass
class Specification:
    sorts: list[str] = field(default_factory=list)
    operators: dict[str, Operator] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)  # to their sorts
    rules: list[Rule] = field(default_factory=list)
    goals: list[Term] = field(default_factory=list)

    def sort_name(self, sort: str) -> str:
        return f"S{self.sorts.index(sort)}"

    def spelling(self, name: str) -> str:
        return f"v{list(self.variables).index(name)}" if name in self.variables else str(self.operators[name])

    def constructors(self, sort: str) -> list[Operator]:
        return [each for each in self.operators.values() if each.is_constructor and each.sort == sort]

    def functions(self) -> list[tuple[Operator, list[Rule]]]:
        return [(operator, [rule for rule in self.rules if rule.left.name == name])
                for name, operator in self.operators.items() if not operator.is_constructor]


# Reading. It trusts the file, which tram reads first and would refuse if it were malformed.

def tokens_of(path: Path, libraries: set[str]) -> list[str]:
    """Without comments and the header, and with the tokens of included files in their places."""
    tokens: list[str] = []
    in_header = after_colon = False
    for token in TOKEN.findall(path.read_text(encoding="utf-8-sig")):
        if re.fullmatch(r'#include[ \t]*"[^"]*"', token):
            tokens += tokens_of(path.parent / token.split('"')[1], libraries)
            in_header = False
        elif token[0] in "%#":
            continue
        elif token == "REC-SPEC":
            in_header = True
        elif token in SECTIONS or not in_header:
            tokens.append(token)
            in_header = False
        elif token == ":":
            after_colon = True
        elif after_colon and token.lower() not in libraries:
            libraries.add(token.lower())
            tokens += tokens_of(path.parent / f"{token.lower()}.rec", libraries)
    return tokens


def take_until(stack: list[str], sign: str) -> list[str]:
    return list(iter(stack.pop, sign))


def take_term(stack: list[str]) -> Term:
    term = Term(stack.pop(), [])
    if stack[-1] == "(":
        while stack.pop() != ")":
            term.arguments.append(take_term(stack))
    return term


def take_rule(stack: list[str]) -> Rule:
    left = take_term(stack)
    stack.pop()
    rule = Rule(left, take_term(stack), [])
    while stack[-1] in ("if", "and-if"):
        stack.pop()
        rule.conditions.append((take_term(stack), stack.pop() in ("-><-", "="), take_term(stack)))
    return rule


def read(path: Path) -> Specification:
    specification = Specification()
    stack = tokens_of(path, set())[::-1]
    section = ""
    while stack:
        if stack[-1] in SECTIONS:
            section = stack.pop()
        elif section == "SORTS":
            specification.sorts.append(stack.pop())
        elif section == "VARS":
            specification.variables |= dict.fromkeys(take_until(stack, ":"), stack.pop())
        elif section == "RULES":
            specification.rules.append(take_rule(stack))
        elif section == "EVAL":
            specification.goals.append(take_term(stack))
        else:
            [name] = take_until(stack, ":")
            if name in specification.operators:
                raise ValueError(f"{path}: {name} is overloaded, which the translations do not allow")
            number = len(specification.operators)
            specification.operators[name] = Operator(number, section == "CONS", take_until(stack, "->"), stack.pop())
    return specification


def restore_names(specification: Specification, answer: str) -> str:
    names = list(specification.operators)
    return re.sub(r"[Cf](\d+)", lambda match: names[int(match[1])], answer)


# Writing.

def prefix(specification: Specification, term: Term) -> str:
    arguments = ", ".join([prefix(specification, argument) for argument in term.arguments])
    return specification.spelling(term.name) + (f"({arguments})" if arguments else "")


def to_maude(specification: Specification) -> str:
    sort = specification.sort_name
    lines = ["fmod M is", f"sorts {' '.join(map(sort, specification.sorts))} ."]
    for operator in specification.operators.values():
        lines.append(f"op {operator} : {' '.join(map(sort, operator.argument_sorts))} -> {sort(operator.sort)} .")
    for name, its_sort in specification.variables.items():
        lines.append(f"var {specification.spelling(name)} : {sort(its_sort)} .")
    for rule in specification.rules:
        equation = f"{prefix(specification, rule.left)} = {prefix(specification, rule.right)}"
        tests = " /\\ ".join(f"{prefix(specification, one)} {'=' if equal else '=/='} {prefix(specification, other)}"
                             for one, equal, other in rule.conditions)
        lines.append(f"ceq {equation} if {tests} ." if tests else f"eq {equation} .")
    lines += ["endfm", "set show command off ."]
    lines += [f"red {prefix(specification, goal)} ." for goal in specification.goals]
    return "\n".join([*lines, "quit", ""])


def to_haskell(specification: Specification) -> str:
    def applied(term: Term) -> str:
        words = [specification.spelling(term.name)] + [applied(argument) for argument in term.arguments]
        return f"({' '.join(words)})"

    sort = specification.sort_name
    lines = ["class Answer a where put :: a -> ShowS"]
    for name in specification.sorts:
        constructors = specification.constructors(name)
        forms = " | ".join(" ".join([str(each), *map(sort, each.argument_sorts)]) for each in constructors)
        lines.append(f"data {sort(name)} = {forms or 'No' + sort(name)} deriving Eq")
        lines.append(f"instance Answer {sort(name)} where")
        for each in constructors:
            parts = [f"a{index}" for index in range(len(each.argument_sorts))]
            inside = " . showChar ',' . ".join(f"put {part}" for part in parts)
            body = f"showString \"{each}(\" . {inside} . showChar ')'" if parts else f'showString "{each}"'
            lines.append(f"  put ({each} {' '.join(parts)}) = {body}")
    for operator, rules in specification.functions():
        lines.append(f"{operator} :: {' -> '.join(map(sort, [*operator.argument_sorts, operator.sort]))}")
        for rule in rules:
            tests = ", ".join(f"{applied(one)} {'==' if equal else '/='} {applied(other)}"
                              for one, equal, other in rule.conditions)
            lines.append(f"{applied(rule.left)[1:-1]}{' | ' + tests if tests else ''} = {applied(rule.right)}")
        if not rules:
            lines.append(f"{operator} = undefined")
    lines += ["main = do", "  return ()"]
    lines += [f'  putStrLn (put {applied(goal)} "")' for goal in specification.goals]
    return "\n".join([*lines, ""])


def to_ocaml(specification: Specification) -> str:
    def tupled(terms: list[Term]) -> str:
        return f"({', '.join([applied(term) for term in terms])})"

    def applied(term: Term) -> str:
        is_value = not term.arguments and (term.name in specification.variables
                                           or specification.operators[term.name].is_constructor)
        spelling = specification.spelling(term.name)
        return spelling if is_value else f"({spelling} {tupled(term.arguments)})"

    def sort(name: str) -> str:
        return specification.sort_name(name).lower()

    types, printers = ["type unused = unit"], ["let rec unused_printer () = ()"]
    for name in specification.sorts:
        types.append(f"and {sort(name)} = |")
        printers.append(f"and put_{sort(name)} (x : {sort(name)}) = match x with")
        forms = []
        for each in specification.constructors(name):
            parts = {f"a{index}": sort(part) for index, part in enumerate(each.argument_sorts)}
            forms.append(f"{each} of {' * '.join(parts.values())}" if parts else str(each))
            inside = "; print_char ','; ".join(f"put_{its_sort} {part}" for part, its_sort in parts.items())
            printers.append(f"| {each} ({', '.join(parts)}) -> print_string \"{each}(\"; {inside}; print_char ')'"
                            if parts else f'| {each} -> print_string "{each}"')
        types.append(" | ".join(forms))
        printers.append("| _ -> ()")
    lines = [*types, *printers, "let rec unused_function () = ()"]
    for operator, rules in specification.functions():
        parameters = ", ".join(f"a{index}" for index in range(len(operator.argument_sorts)))
        lines.append(f"and {operator} ({parameters}) = match ({parameters}) with")
        for rule in rules:
            tests = " && ".join(f"{applied(one)} {'=' if equal else '<>'} {applied(other)}"
                                for one, equal, other in rule.conditions)
            lines.append(f"| {tupled(rule.left.arguments)}{' when ' + tests if tests else ''} -> {applied(rule.right)}")
        lines.append('| _ -> failwith "no rule applies"')
    for goal in specification.goals:
        lines.append(f"let () = put_{sort(specification.operators[goal.name].sort)} {applied(goal)}; print_char '\\n'")
    return "\n".join([*lines, ""])
