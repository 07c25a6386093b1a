"""Random Maude modules, each with commands whose answers depend on no free choice.

A pattern with a theory may match in several ways, and Maude and tram need not find the same one first. So the right
side of an equation uses only variables that are outside all theories, while its condition may use any. A search takes
every match, so a rule may use them all. Every operator is prefix, which makes an answer easy to read back.
"""

import random

PAIR_THEORIES = ["", "comm", "id: e", "left id: e", "right id: e", "comm id: e", "idem", "comm idem"]
JOIN_THEORIES = ["assoc", "assoc id: nil", "assoc comm", "assoc comm id: nil"]
BELOW = {"Red": ["Red"], "Good": ["Good"], "Elt": ["Elt", "Red", "Good"], "Nat": ["Nat", "NzNat"],
         "Some": ["Some", "Elt", "Red", "Good"], "Many": ["Many", "Some", "Elt", "Red", "Good"]}


class Scope:
    """The variables that patterns have bound, as `name:Sort`."""

    def __init__(self):
        self.bound, self.certain = [], []


class Module:
    def __init__(self, seed):
        self.seed, self.random = seed, random.Random(seed)
        self.pair, self.join = self.pick(PAIR_THEORIES), self.pick(JOIN_THEORIES)
        self.has_memberships = self.chance(0.5)
        self.functions = []
        self.commutative = {name for name, theory in [("p", self.pair), ("j", self.join)] if "comm" in theory} | {"par"}

    def pick(self, choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def times(self, least, most):
        return range(self.random.randint(least, most))

    def construct(self, sort, depth, part):
        """A constructor on top of what `part(sort, whether under a theory)` gives."""
        if sort == "Nat":
            return f"s({part('Nat', False)})" if depth and self.chance(0.5) else str(self.random.randint(0, 3))
        if sort in ("Many", "Some") and depth and self.chance(0.75):
            parts = [part("Elt", True)] + [part(self.pick(["Elt", "Many"]), True) for _ in self.times(1, 2)]
            self.random.shuffle(parts)
            return f"j({', '.join(parts)})"
        if sort == "Many" and self.chance(0.3):
            return "nil"
        if sort == "Red" or not depth or self.chance(0.35):
            return self.pick("ab" if sort == "Red" else "abcde")
        name, sorts = self.pick([("g", ["Elt"]), ("p", ["Elt", "Elt"]), ("w", ["Many"]), ("n", ["Nat"])])
        return f"{name}({', '.join(part(each, name == 'p' and bool(self.pair)) for each in sorts)})"

    def pattern(self, scope, sort, depth, is_free=False, may_be_variable=True):
        if may_be_variable and self.chance(0.5 if depth else 0.7):
            known = [variable for variable in scope.bound if variable.split(":")[1] in BELOW[sort]]
            if known and self.chance(0.15):
                return self.pick(known)
            narrow = self.pick(BELOW[sort]) if self.chance(0.4) else sort
            scope.bound.append(f"V{len(scope.bound)}:{narrow}")
            scope.certain += [] if is_free else scope.bound[-1:]
            return scope.bound[-1]
        return self.construct(sort, depth, lambda inner, free: self.pattern(scope, inner, depth - 1, is_free or free))

    def term(self, variables, sort, depth, calls=True):
        known = [variable for variable in variables if variable.split(":")[1] in BELOW[sort]]
        if known and self.chance(0.6):
            return self.pick(known)
        functions = [function for function in self.functions if function[2] in BELOW[sort]]
        if calls and functions and depth and self.chance(0.3):
            return self.call(self.pick(functions), variables, depth - 1)
        if calls and depth and self.chance(0.08):
            first, second = (self.term(variables, sort, depth - 1) for _ in range(2))
            return f"if {self.test(variables)} then {first} else {second} fi"
        return self.construct(sort, depth, lambda inner, _: self.term(variables, inner, depth - 1, calls))

    def call(self, function, variables, depth):
        name, sorts, _ = function
        return f"{name}({', '.join(self.term(variables, sort, depth) for sort in sorts)})"

    def test(self, variables):
        if self.chance(0.3):
            return f"size({self.term(variables, 'Many', 1)}) {self.pick(['<', '>='])} {self.random.randint(1, 3)}"
        sort = self.pick(["Elt", "Many", "Nat"])
        return f"{self.term(variables, sort, 1)} {self.pick(['==', '=/=', '=/='])} {self.term(variables, sort, 1)}"

    def fragment(self, scope):
        form, sort = self.random.randrange(5), self.pick(["Elt", "Many", "Nat"])
        if form == 0:
            return f"{self.term(scope.bound, sort, 1)} = {self.term(scope.bound, sort, 1)}"
        if form == 1:
            return f"{self.term(scope.bound, 'Many', 1)} : {self.pick(['Red', 'Good', 'Elt', 'Some'])}"
        if form == 2:
            value = self.term(scope.bound, sort, 2)
            is_free = any(variable in value for variable in set(scope.bound) - set(scope.certain))
            return f"{self.pattern(scope, sort, 1, is_free)} := {value}"
        return self.test(scope.bound)

    def condition(self, scope, probability):
        return " /\\ ".join(self.fragment(scope) for _ in self.times(1, 2)) if self.chance(probability) else ""

    def signature(self):
        yield "sorts Red Good Elt Some Many Box Net Run . subsorts Red Good < Elt < Some < Many ."
        yield "ops a b : -> Red [ctor] . ops c d e : -> Elt [ctor] . op nil : -> Many [ctor] ."
        yield f"op g : Elt -> Elt [ctor {self.pick(['', 'frozen'] + ['iter'] * (not self.has_memberships))}] ."
        yield f"op p : Elt Elt -> Elt [ctor {self.pair}] . op w : Many -> Elt [ctor] . op n : Nat -> Elt [ctor] ."
        for sorts in ["Many Many -> Many", "Some Many -> Some", "Many Some -> Some"]:
            yield f"op j : {sorts} [ctor {self.join}] ."
        yield "op box : Many Many -> Box [ctor] . op size : Many -> Nat ."
        yield "eq size(nil) = 0 . eq size(E:Elt) = 1 . eq size(j(S:Some, T:Some)) = size(S:Some) + size(T:Some) ."
        yield "eq size(M:Many) = 7 [owise] ."

    def memberships(self):
        for _ in self.times(1, 3) if self.has_memberships else ():
            scope = Scope()
            name, sort = self.pick([("g", "Elt"), ("w", "Many"), ("n", "Nat")])
            left = f"{name}({self.pattern(scope, sort, 1)})"
            # A condition that built a term would ask for its sort, and so perhaps for itself.
            first, second = self.pick(scope.bound or [None]), self.pick(["a", "c", "nil"])
            if first and self.chance(0.5):
                yield f"cmb {left} : Good if {first} =/= {1 if first.endswith('Nat') else second} ."
            else:
                yield f"mb {left} : Good ."

    def function(self, name):
        sorts = [self.pick(["Elt", "Many", "Many", "Nat"]) for _ in self.times(1, 2)]
        result = self.pick(["Elt", "Many", "Nat"])
        arrow, attribute = self.pick(["->", "->", "~>"]), self.pick(["", "", "", "[memo]"])
        yield f"op {name} : {' '.join(sorts)} {arrow} {result} {attribute} ."
        for _ in self.times(1, 4):
            scope = Scope()
            left = f"{name}({', '.join(self.pattern(scope, sort, 2) for sort in sorts)})"
            condition = self.condition(scope, 0.4)
            yield statement("eq", f"{left} = {self.term(scope.certain, result, 2)}", condition,
                            "[owise]" * self.chance(0.15))
        if self.chance(0.85):
            variables = [f"V{index}:[{sort}]" for index, sort in enumerate(sorts)]
            yield f"eq {name}({', '.join(variables)}) = {self.term([], result, 1)} [owise] ."
        self.functions.append((name, sorts, result))

    def rule(self):
        scope, sort = Scope(), self.pick(["Box", "Box", "Some", "Elt"])
        if sort == "Box":
            left = f"box({self.pattern(scope, 'Many', 1)}, {self.pattern(scope, 'Many', 1)})"
        else:
            left = self.pattern(scope, sort, 1, may_be_variable=False)
        condition = self.condition(scope, 0.3)
        if sort == "Box":
            right = f"box({self.term(scope.bound, 'Many', 1)}, {self.term(scope.bound, 'Many', 1)})"
        else:
            right = self.term(scope.bound, sort, 1)
        # Maude also applies a rule to an identity that is not there, or to each half of a term that is idempotent.
        is_plain = sort == "Box" or not (left in ("e", "nil") or left.startswith("p(") and "id" in self.pair)
        return statement("rl", f"{left} => {right}", condition) if is_plain else ""

    def net(self):
        """Tokens that move among four places and never grow in number, so a rewrite condition always ends."""
        def place():
            return f"at({self.random.randint(0, 3)})"

        yield "op at : Nat -> Net [ctor] . op par : Net Net -> Net [ctor assoc comm] ."
        yield "op run : Net Nat -> Run [ctor frozen] ."
        for _ in self.times(2, 4):
            yield self.pick([f"rl {place()} => {place()} .", f"rl par({place()}, {place()}) => {place()} .",
                             f"crl at(s N:Nat) => at(N:Nat) if N:Nat =/= {self.random.randint(0, 2)} .",
                             "crl par(at(N:Nat), at(M:Nat)) => at(M:Nat) if N:Nat < M:Nat ."])
        for _ in self.times(1, 2):
            target = self.pick(["at(K:Nat)", "par(at(K:Nat), Y:Net)", "par(at(K:Nat), at(K:Nat))", "at(s K:Nat)"])
            more = self.pick(["", " /\\ K:Nat =/= N:Nat", f" /\\ at(K:Nat) => {place()}"])
            yield f"crl run(X:Net, N:Nat) => run(par(at(K:Nat), {place()}), K:Nat) if X:Net => {target}{more} ."
        self.start = f"run(par({place()}, {place()}, {place()}), 0)"

    def commands(self):
        for function in self.functions:
            for _ in range(3):
                yield f"red {self.call(function, [], 2)} ."
        for _ in range(3):
            yield f"red {self.term([], 'Many', 3)} ."
        for arrow in ["=>1", "=>*"]:
            scope = Scope()
            start = f"box({self.term([], 'Many', 2, calls=False)}, {self.term([], 'Many', 1)})"
            target = f"box({self.pattern(scope, 'Many', 1)}, M:[Many])" if self.chance(0.5) else "B:[Box]"
            condition = self.condition(scope, 0.3)
            bounds = "[, 2]" * (arrow == "=>*")
            yield f"search {bounds} {start} {arrow} {target} {'such that ' * bool(condition)}{condition} ."
        yield f"search {self.start} {self.pick(['=>*', '=>+', '=>!'])} R:Run ."

    def text(self):
        lines = [f"mod RANDOM-{self.seed} is", "protecting NAT .", *self.signature(), *self.memberships()]
        for index in self.times(2, 4):
            lines += self.function(f"f{index}")
        lines += [*(self.rule() for _ in self.times(1, 3)), *self.net(), "endm", *self.commands()]
        return "\n".join(lines) + "\n"


def statement(keyword, sides, condition, attributes=""):
    return f"c{keyword} {sides} if {condition} {attributes} ." if condition else f"{keyword} {sides} {attributes} ."
