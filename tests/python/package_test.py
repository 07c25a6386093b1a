"""Tries the installed package. `run` builds and installs it."""

import copy
import gc
import itertools
import os
import pickle
import random
import re
import signal
import tempfile
import threading
import time
import unittest
import weakref
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import tram

SHOP = """
mod! SHOP {
  pr(RAT) pr(STRING) pr(FLOAT) pr(QID)
  [Item < Bag] [List Coin]
  ops a b c : -> Item {constr}
  op none : -> Bag
  op __ : Bag Bag -> Bag {assoc comm id: none}
  op nil : -> List
  op _::_ : Int List -> List
  op _;_ : List List -> List {assoc}
  ops fib spin : Int -> Int {strat: (1 0)}
  ops upto twins : Int List -> List {strat: (1 2 0)}
  op both : List List -> List
  op tally : Int -> Coin
  op sign : String -> Coin
  var N : Int  var L : List
  eq fib(N) = if N < 2 then N else fib(N - 1) + fib(N - 2) fi .
  eq spin(N) = spin(N + 1) .
  eq upto(N, L) = if N == 0 then L else upto(N - 1, N :: L) fi .
  eq twins(N, L) = if N == 0 then L else twins(N - 1, both(L, L)) fi .
  trans [ripen]: a => b .
  trans [rot]: b => c .
  trans tally(N) => tally(N + 1) .
}
"""
HOSTED = "mod! H { pr(INT) pr(STRING) op f : Int -> Int op k : -> Int eq f(0) = 100 . }"
SVG = "{http://www.w3.org/2000/svg}"


def open_shop(**settings):
    engine = tram.Engine(**{"interpret": True, "timeout": 60, **settings})
    engine.load(SHOP)
    return engine, engine.module("SHOP")


def hosting(function, operator="f"):
    engine = tram.Engine(interpret=True, timeout=60)
    engine.define("H", operator)(function)
    engine.load(HOSTED)
    return engine, engine.module("H")


class InShop(unittest.TestCase):
    def setUp(self):
        self.engine, self.shop = open_shop()
        self.addCleanup(self.engine.close)


class Terms(InShop):
    def test_a_term_is_built_reduced_and_taken_apart(self):
        term = self.shop.apply("upto", 2, self.shop.apply("nil")).reduce()
        self.assertEqual((str(term), term.name, term.sort), ("1 :: (2 :: nil)", "_::_", "List"))
        match term:
            case tram.Term("_::_", (head, tram.Term("_::_", (second, _)))):
                self.assertEqual((int(head), head.kind, head.name, second.value), (1, tram.Kind.INTEGER, None, 2))
            case _:
                self.fail()
        self.assertIs(copy.deepcopy(term), term)

    def test_values_go_in_and_come_out(self):
        for value in (0, -1, 2**63 - 1, 2**63, -2**63, -7**20000, Fraction(-1, 3**99), 0.1, True, False,
                      "", 'a"\0\\é😀'):
            term = self.shop.literal(value)
            self.assertTrue(term.reduce().value == value and type(term.value) is type(value))
            self.assertEqual(self.shop.parse(str(term)), term)
        self.assertEqual(float(self.shop.reduce("1 / 4")), 0.25)
        self.assertIsNone(self.shop.parse("'name").value)

    def test_only_true_and_false_have_a_truth_value(self):
        self.assertTrue(self.shop.reduce("1 < 2"))
        self.assertFalse(self.shop.reduce("2 < 1"))
        self.assertRaises(TypeError, bool, self.shop.reduce("N:Int < 1"))
        self.assertRaises(TypeError, int, self.shop.parse("a"))

    def test_terms_are_equal_modulo_the_attributes(self):
        same = [("a b c", "c (none a) b"), ("a none", "a"), ("(nil ; L:List) ; nil", "nil ; (L:List ; nil)")]
        for left, right in same:
            self.assertEqual(len({self.shop.parse(left), self.shop.parse(right)}), 1, left)
        distinct = list(map(self.shop.parse, ["a a", "a", "1 + 1", "2", "X:Int", "X:Nat", "nil ; 1 :: nil",
                                              "(1 :: nil) ; nil", '"2"', "2.0"]))
        for left, right in itertools.combinations(distinct, 2):
            self.assertNotEqual(left, right)
            self.assertNotEqual(left < right, right < left)
        self.assertEqual(len({hash(self.shop.parse(f"tally({n})")) for n in range(200)}), 200)

    def test_equality_holds_across_modules_and_passages(self):
        self.engine.load("mod! A { [S] ops x y : -> S op _+_ : S S -> S {comm} } mod! B { [T] op z : -> T }"
                         "mod! AB { pr(A) pr(B) } mod! BA { pr(B) pr(A) } mod! C { [S] op x : -> S }")
        homes = [*map(self.engine.module, ["A", "AB", "BA"]), self.engine.module("A").open("op w : -> S .")]
        self.assertEqual(len({home.parse(text) for home in homes for text in ("x + (y + V:S)", "(V:S + y) + x")}), 1)
        self.assertNotEqual(homes[0].parse("x"), self.engine.module("C").parse("x"))
        self.assertNotEqual(self.shop.parse("a"), open_shop()[1].parse("a"))

    def test_deep_and_shared_terms_are_hashed_and_compared(self):
        for text in ("upto(200000, nil)", "twins(200, nil)"):
            one, other = self.shop.reduce(text), self.shop.reduce(text)
            self.assertTrue(one == other and hash(one) == hash(other))

    def test_a_module_lists_what_it_sees(self):
        self.assertIn(tram.Sort("Item", "SHOP", ("Bag",)), self.shop.sorts)
        flags = tram.Attribute.ASSOC | tram.Attribute.COMM | tram.Attribute.IDENTITY
        self.assertIn(tram.Operator("__", "SHOP", ("Bag", "Bag"), "Bag", flags), self.shop.operators)

    def test_a_passage_adds_to_its_module_until_it_is_closed(self):
        with self.shop.open("op n : -> Int . eq n = 10 .") as passage:
            answer = passage.reduce("fib(n)")
        self.assertEqual(answer, self.shop.parse("55"))
        self.assertRaisesRegex(tram.Error, "closed", answer.reduce)
        self.assertRaises(tram.Error, self.shop.parse, "n")


class Errors(InShop):
    def test_an_error_has_its_place_and_what_came_before(self):
        with self.assertRaises(tram.Error) as caught:
            self.engine.load("red in NAT : 6 * 7 .\nred in NAT : é + 1 .\n", "sums.cafe")
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.file, error.line, error.column), ("sums.cafe", 2, 14))
        self.assertEqual(error.source_line, "red in NAT : é + 1 .")
        self.assertIn("(42):NzNat", error.transcript)
        self.assertTrue(str(error).startswith("sums.cafe:2:14: "))

    def test_a_warning_is_pythons(self):
        with self.assertWarnsRegex(tram.SpecificationWarning, "text:1:") as caught:
            self.engine.load("mod! W { pr(NAT) op f : -> Nat eq f = N:Nat . }")
        self.assertEqual(caught.filename, __file__)

    def test_wrong_arguments_are_refused(self):
        for wrong in (None, self.shop, [1]):
            self.assertRaises(TypeError, self.shop.reduce, wrong)
            self.assertRaises(TypeError, self.shop.parse, wrong)
        for budget in ({"timeout": 0}, {"max_rewrites": -1}, {"timeout": float("nan")}):
            self.assertRaises(ValueError, self.shop.reduce, "1", **budget)
        self.assertRaises(ValueError, tram.Engine, language="cobol")
        self.assertRaisesRegex(tram.Error, "another engine", self.shop.reduce, open_shop()[1].parse("a"))

    def test_each_limit_has_its_error_and_holds_for_one_call(self):
        self.assertRaises(tram.OutOfRewrites, self.shop.reduce, "fib(20)", max_rewrites=100)
        self.assertRaises(tram.OutOfTime, self.shop.reduce, "spin(0)", timeout=0.05)
        self.assertEqual(int(self.shop.reduce("fib(20)")), 6765)
        _, small = open_shop(max_memory=32 << 20, max_rewrites=100)
        self.assertRaises(tram.OutOfRewrites, small.reduce, "fib(20)")
        self.assertRaises(tram.OutOfMemory, small.reduce, "upto(-1, nil)", max_rewrites=10**30)

    def test_calls_within_the_engine_behave_as_any_others(self):
        def work():
            self.assertRaises(tram.OutOfRewrites, self.shop.reduce, "fib(20)", max_rewrites=100)
            self.assertRaises(RuntimeError, self.engine.close)
            return [int(self.shop.apply("fib", n).reduce()) for n in (1, 20)]
        self.assertEqual(self.engine.within(work), [1, 6765])
        self.assertRaises(ZeroDivisionError, self.engine.within, lambda: 1 // 0)

    def test_ctrl_c_stops_a_reduction(self):
        previous = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, previous)
        with self.assertRaises(KeyboardInterrupt):
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
            self.shop.reduce("spin(0)")
        self.assertEqual(int(self.shop.reduce("fib(10)")), 55)


class Loading(unittest.TestCase):
    def test_a_file_is_read_in_its_language_as_it_was_saved(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "é.obj")
            path.write_bytes(b"\xef\xbb\xbfobj N is pr NAT .\r\nendo\r\nred 6 * 7 .")
            self.assertIn("42", tram.Engine().load_file(path))
            self.assertRaisesRegex(tram.Error, "absent", tram.Engine().load_file, Path(folder, "absent.cafe"))

    def test_a_module_expression_is_read_in_the_language_of_its_modules(self):
        engine = tram.Engine()
        engine.load("obj O is sort S . op a : -> S . endo", "a.obj")
        engine.load("fmod M is pr LIST{Nat} . op f : Nat -> Nat . eq f(s N:Nat) = N:Nat . endfm", "a.maude")
        self.assertEqual(engine.module("O * (op a to b)").parse("b").sort, "S")
        self.assertEqual(int(engine.module("M * (op f to g)").reduce("g(size(1 2 3))")), 2)
        self.assertRaisesRegex(tram.Error, "end of this 'expression'", engine.module, "M +")
        self.assertRaisesRegex(tram.Error, "left open", engine.module("M").open, "op k : -> Nat")
        self.assertFalse([each for each in engine.module("M").operators if each.name == "*rewrite*"])
        self.assertEqual(tram.Engine(language="maude").module("SET{Nat}").reduce("(1, 1)").sort, "NzNat")

    def test_a_function_computes_for_maude_and_for_a_chemical_program(self):
        engine = tram.Engine(language="hocl", quiet=True)
        engine.define("M", "twice")(lambda n: 2 * int(n))
        engine.load("fmod M is pr NAT . op twice : Nat -> Nat . endfm", "a.maude")
        self.assertEqual(int(engine.module("M").reduce("twice(21)")), 42)
        self.assertEqual(engine.load("use M <twice 4>"), "(<8>):Solution\n")

    def test_the_host_can_supply_the_files(self):
        engine = tram.Engine(read={"shop.cafe": SHOP}.__getitem__)
        engine.load("in shop")
        self.assertEqual(engine.module("SHOP").name, "SHOP")
        self.assertRaisesRegex(tram.Error, "other", engine.load, "in other")

    def test_results_come_as_events_and_the_transcript_in_parts(self):
        events, parts = [], []
        tram.Engine(quiet=True).load('\nred in STRING : "é" .', observe=events.append, write=parts.append)
        self.assertEqual([(e.kind, e.term, e.sort, e.line) for e in events],
                         [(tram.EventKind.RESULT, '"é"', "String", 2)])
        self.assertEqual("".join(parts), '("é"):String\n')

    def test_every_kind_and_field_of_an_event_is_known(self):
        header = (Path(__file__).parents[2] / "tram/tram.h").read_text()
        kinds = {name: int(bit) for name, bit in re.findall(r"TRAM_EVENT_(\w+) = (\d+)", header)}
        self.assertEqual({kind.name: kind.value for kind in tram.EventKind}, kinds)
        fields = re.sub(r"/\*.*?\*/", "", header[:header.index("} TramEvent;")].rpartition("typedef struct {")[2])
        self.assertEqual(set(tram.Event.__annotations__), set(re.findall(r"(\w+)[,;]", fields)))

    def test_only_the_host_saves_a_proof(self):
        text = ("mod* C { [S] op z : -> S {constr} op p : S -> Bool eq p(z) = true . }\nset-output out.cafe .\n"
                "ipsgopen C . generate p(X:S) induction on X:S . close\n:save-proof .")
        saved = {}
        tram.Engine(save=saved.__setitem__).load(text)
        self.assertIn("red p(z) .", saved["out.cafe"])
        self.assertRaisesRegex(tram.Error, "no function to save", tram.Engine().load, text)
        self.assertIn("p(z)", tram.Engine(trace=True, quiet=True).load(text.partition("\n")[0] + " red in C : p(z) ."))

    def test_a_callback_may_not_use_or_close_its_engine(self):
        engine = tram.Engine()
        for misuse in (engine.module, engine.close):
            self.assertRaisesRegex(tram.Error, "callback", engine.load, "red in NAT : 1 .", observe=lambda _: misuse())


class Solutions(InShop):
    def test_a_match_gives_each_way(self):
        found = list(self.shop.parse("a b").match("X:Item R:Bag"))
        self.assertEqual(sorted((str(way["X"]), str(way["R"])) for way in found), [("a", "b"), ("b", "a")])
        self.assertEqual(found[0][self.shop.variable("X", "Item")], found[0]["X"])
        self.assertTrue(any(self.shop.match("a", "a")))

    def test_an_endless_search_is_lazy(self):
        found = self.shop.search("tally(0)", "tally(N:Int)", "N:Int rem 3 == 0")
        self.assertEqual([int(way["N"]) for way in itertools.islice(found, 300)], list(range(0, 900, 3)))

    def test_a_search_takes_an_arrow_and_a_depth(self):
        for options, wanted in (({}, "abc"), ({"arrow": "=>+"}, "bc"), ({"arrow": "=>!"}, "c"), ({"depth": 1}, "ab")):
            self.assertEqual("".join(str(way.state) for way in self.shop.search("a", "X:Bag", **options)), wanted)
        self.assertEqual(str(self.shop.parse("a").execute()), "c")

    def test_a_search_goes_on_after_its_budget(self):
        found = self.shop.search("tally(0)", "tally(5000)", max_rewrites=100)
        self.assertRaises(tram.OutOfRewrites, next, found)
        found.max_rewrites = None
        self.assertEqual(str(next(found).state), "tally(5000)")

    def test_a_search_draws_its_graph_and_stays_where_it_was(self):
        found = self.shop.search("a", "b")
        graph = found.graph()
        self.assertEqual((graph.states, graph.solutions, graph.complete), (["a", "b", "c"], {1}, True))
        self.assertEqual(graph.transitions, [tram.Transition(0, 1, "ripen"), tram.Transition(1, 2, "rot")])
        picture = ElementTree.fromstring(found._repr_svg_())
        self.assertEqual([text.text for text in picture.iter(SVG + "text")], ["ripen", "rot", "a", "b", "c"])
        self.assertEqual(str(next(found).state), "b")

    def test_the_graph_of_an_endless_search_is_cut_short(self):
        for pattern, solutions in (("C:Coin", set(range(500))), ("tally(-1)", set())):
            graph = self.shop.search("tally(0)", pattern).graph(500)
            self.assertEqual((graph.states, graph.complete), ([f"tally({n})" for n in range(500)], False))
            self.assertEqual((len(graph.transitions), graph.solutions), (499, solutions))

    def test_a_graph_is_whole_when_its_search_runs_hot_or_holds_others(self):
        passage = self.shop.open("op t : Int -> Coin . ctrans t(N:Int) => t(N + 1) if N < 9 and fib(17 + N rem 2) > 0"
                                 " and (a =(1,*)=>* c) .")
        graph = passage.search("t(0)", "t(9)").graph()
        self.assertEqual((len(graph.states), len(graph.transitions), graph.solutions), (10, 9, {9}))

    def test_a_states_text_stays_text_in_the_picture(self):
        picture = self.shop.search(self.shop.apply("sign", "</text><b>&\x01"), "C:Coin")._repr_svg_()
        self.assertEqual(ElementTree.fromstring(picture).find(f"*/{SVG}title").text, 'sign("</text><b>&\ufffd")')


class Functions(unittest.TestCase):
    def test_a_function_computes_where_no_equation_applies(self):
        _, module = hosting(lambda n: None if n.value is None else int(n) ** 30)
        self.assertEqual(int(module.reduce("f(0) + f(5 + 5)")), 100 + 10**30)
        self.assertEqual(str(module.reduce("f(N:Int)")), "f(N:Int)")
        self.assertEqual(int(hosting(lambda: 7, "k")[1].reduce("k * k")), 49)

    def test_a_function_may_make_terms_and_keep_them(self):
        kept = []
        _, module = hosting(lambda n: kept.append(n) or n.module.apply("f", int(n) - 1))
        self.assertEqual(int(module.reduce("f(3)")), 100)
        self.assertEqual([int(n.reduce()) for n in kept], [3, 2, 1])

    def test_what_a_function_raises_reaches_the_caller(self):
        _, module = hosting(lambda n: 6 // (int(n) - 1))
        self.assertRaises(ZeroDivisionError, module.reduce, "f(1)")
        self.assertEqual(int(module.reduce("f(3)")), 3)

    def test_a_wrong_answer_or_a_reduction_in_a_function_is_an_error(self):
        self.assertRaisesRegex(tram.Error, "must be Int", hosting(str)[1].reduce, "f(1)")
        self.assertRaises(TypeError, hosting(lambda n: [])[1].reduce, "f(1)")
        self.assertRaisesRegex(tram.Error, "only make terms", hosting(tram.Term.reduce)[1].reduce, "f(1)")

    def test_a_function_may_reduce_in_another_engine(self):
        _, shop = open_shop()
        self.assertEqual(int(hosting(lambda n: int(shop.apply("fib", int(n)).reduce()))[1].reduce("f(10)")), 55)

    def test_a_limit_that_is_met_in_a_function_is_still_that_limit(self):
        def endless(n):
            while True:
                n.module.parse("1 + 2")
        self.assertRaises(tram.OutOfTime, hosting(endless)[1].reduce, "f(1)", timeout=0.05)


class Threads(InShop):
    def test_other_threads_run_drop_terms_and_cancel_during_a_reduction(self):
        terms = [self.shop.literal(n) for n in range(1000)]
        stopped = threading.Event()

        def interfere():
            while not stopped.wait(0.02):
                del terms[-300:]
                self.engine.cancel()
        other = threading.Thread(target=interfere)
        other.start()
        try:
            self.assertRaises(tram.Cancelled, self.shop.reduce, "spin(0)")
        finally:
            stopped.set()
            other.join()
        self.assertEqual(list(map(int, terms)), list(range(len(terms))))

    def test_threads_take_turns_at_one_engine_and_share_none_between_two(self):
        answers = []

        def work(shop):
            answers.append({int(shop.reduce("upto(300, nil)").arguments[0]) for _ in range(300)})
        threads = [threading.Thread(target=work, args=(shop,)) for shop in (self.shop, self.shop, open_shop()[1])]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertEqual(answers, [{1}] * 3)

    def test_closing_waits_for_the_call_under_way(self):
        began, answers = threading.Event(), []
        engine, module = hosting(lambda n: began.set() or time.sleep(0.1) or n)
        other = threading.Thread(target=lambda: answers.append(module.reduce("f(1)")))
        other.start()
        began.wait()
        engine.close()
        other.join()
        self.assertRaisesRegex(tram.Error, "closed", str, answers[0])


class Lifetimes(unittest.TestCase):
    def test_any_order_of_dropping_leaves_the_rest_usable(self):
        draw = random.Random(1)
        for _ in range(30):
            engine, shop = open_shop()
            passage = shop.open("op d : -> Item .")
            held = [engine, shop, passage, passage.parse("d a"), shop.search("tally(0)", "C:Coin")]
            del engine, shop, passage
            draw.shuffle(held)
            while held:
                held.pop()
                gc.collect()
                for item in held:
                    if isinstance(item, tram.Term):
                        self.assertEqual(item.reduce().name, "__")
                    elif isinstance(item, tram.Search):
                        self.assertEqual(next(item).state.name, "tally")

    def test_a_cycle_through_a_function_is_collected(self):
        def make_cycle():
            def function(n):
                return term
            term = hosting(function)[1].parse("1")
            return weakref.ref(term)
        term = make_cycle()
        gc.collect()
        self.assertIsNone(term())

    def test_what_outlives_a_closed_engine_gives_errors(self):
        engine, shop = open_shop()
        term, found = shop.parse("a"), shop.search("a", "b")
        engine.close()
        engine.close()
        for use in (term.reduce, term.__hash__, found.__next__, engine.module):
            self.assertRaisesRegex(tram.Error, "closed", use)
        self.assertRaisesRegex(tram.Error, "another engine", open_shop()[1].reduce, term)
        self.assertIn("closed", repr(term))


if __name__ == "__main__":
    unittest.main()
