"""Usage: serve_test.py TRAM. Drives `tram serve` as a client would."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRAM = sys.argv.pop(1)
RANKS = ["mpirun", "-n", "3", "--oversubscribe"]
os.environ |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}

MODULE = """mod! M {
  pr(RAT) pr(QID) pr(FLOAT) [Item < Bag]
  ops a b c : -> Item {constr}
  op __ : Bag Bag -> Bag {assoc comm}
  ops f spin : Int -> Int {strat: (1 0)}
  op wrap : Bag -> Item
  op nest : Int -> Item
  var N : Int
  eq f(N) = N * 2 .
  eq spin(N) = spin(N) .
  eq nest(N) = if N == 0 then a else wrap(nest(N - 1)) fi .
  op twice : Bag -> Item
  op pair : Bag Bag -> Item
  op dag : Int -> Item
  eq twice(X:Bag) = pair(X, X) .
  eq dag(N) = if N == 0 then a else twice(dag(N - 1)) fi .
  op count : Int -> Item
  trans count(N) => count(N + 1) .
  trans a => b . trans b => c .
}"""


def request(method, id=1, **parameters):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": parameters}


LOAD = request("load", text=MODULE)


def reduce(term, id=1, **parameters):
    return request("reduce", id, **{"module": "M", "term": term} | parameters)


def serve(*messages, options=(), launcher=()):
    """The replies to all but the first message, which loads M."""
    lines = [message if isinstance(message, bytes) else json.dumps(message).encode() for message in (LOAD, *messages)]
    command = [*launcher, TRAM, "serve", "--interpret", *options]
    done = subprocess.run(command, input=b"\n".join(lines), stdout=subprocess.PIPE, timeout=100, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()][1:]


def outcomes(*messages, key="term", **settings):
    """A field of each result, or the code of each error."""
    return [outcome(reply, key) for reply in serve(*messages, **settings)]


def outcome(reply, key="term"):
    if isinstance(reply, list):
        return [outcome(part, key) for part in reply]
    return reply["error"]["code"] if "error" in reply else reply.get("result", {}).get(key)


class Reducing(unittest.TestCase):
    def test_a_result_has_its_term_sort_and_rewrites(self):
        self.assertEqual(
            serve(reduce("f(21)", "x", max_rewrites=1000)),
            [{"jsonrpc": "2.0", "id": "x", "result": {"term": "42", "sort": "NzNat", "rewrites": 1}}],
        )

    def test_each_query_answers(self):
        replies = serve(
            request("execute", module="M", term="a"),
            request("parse", module="M", term="f(1 )"),
            request("compare", module="M", left="a b", right="b a"),
            request("sorts", module="M"),
            request("operators", module="M"),
            request("load", text="red in M : f(1) ."),
        )
        executed, parsed, compared, sorts, operators, loaded = (reply["result"] for reply in replies)
        self.assertEqual((executed["term"], parsed["term"], compared["equal"]), ("c", "f(1)", True))
        self.assertIn({"name": "Item", "module": "M", "supersorts": ["Bag"]}, sorts["sorts"])
        join = {"name": "__", "module": "M", "arguments": ["Bag"] * 2, "result": "Bag", "attributes": ["assoc", "comm"]}
        self.assertIn(join, operators["operators"])
        self.assertIn("(2):NzNat", loaded["transcript"])

    def test_a_tree_comes_back_as_it_went(self):
        for text in ['"é\\"\n"', "-7", "1/3", "1.5d0", "123456789012345678901234567890", "wrap(X:Bag)"]:
            (tree,) = outcomes(reduce(text, tree=True))
            self.assertEqual(outcomes(reduce(tree)), [text])
        self.assertEqual(
            outcomes(reduce({"op": "f", "args": [{"op": "_+_", "args": ["1", {"value": 2}]}]}, tree=True)),
            [{"value": 6, "sort": "NzNat"}],
        )

    def test_a_nul_is_written_and_read_back(self):
        string = '"a" ++ (string(code-char(0)) ++ "b")'
        for term, text in [(string, '"a\0b"'), ("code-char(0)", "'\0'"), (f"qid({string})", "'a\0b")]:
            written, tree = outcomes(reduce(term), reduce(term, tree=True))
            self.assertEqual(written, text)
            same = [reduce({"op": "_==_", "args": [term, back]}) for back in (written, tree)]
            self.assertEqual(outcomes(*same), ["true", "true"])
            self.assertEqual(outcomes(same, launcher=RANKS), [["true", "true"]])
        self.assertEqual(outcomes(reduce(string, tree=True)), [{"value": "a\0b", "sort": "String"}])

    def test_a_nul_survives_a_load_and_a_passage(self):
        load = request("load", text="in nul", files={"nul": 'red in M : "a\0" ++ "b" .'})
        self.assertIn('("a\0b"):String', outcomes(load, key="transcript")[0])
        self.assertEqual(outcomes(reduce("length(s)", assume='op s : -> String . eq s = "\0\0" .')), ["2"])

    def test_a_nul_does_not_cut_a_name_short(self):
        self.assertEqual(outcomes(request("version\0x"), reduce("a", module="M\0x"), reduce("a\0x")), [-32601, 1, 1])

    def test_every_character_in_a_string_is_read_back(self):
        string = "".join(map(chr, [*range(0x300), 0x301, 0x2028, 0xFEFF, 0xFFFF, 0x10FFFF]))
        (text,) = outcomes(reduce({"value": string}))
        self.assertEqual(outcomes(reduce(text, tree=True)), [{"value": string, "sort": "String"}])

    def test_a_number_that_json_cannot_carry_is_a_literal(self):
        largest, beyond = outcomes(*(reduce(str(n), tree=True) for n in (2**63 - 1, 2**63)))
        self.assertEqual((largest["value"], beyond["literal"]), (2**63 - 1, str(2**63)))
        self.assertEqual(outcomes(reduce({"value": 2**63})), [-32700])

    def test_a_term_too_deep_for_a_tree_can_be_had_as_text(self):
        refused, text = outcomes(reduce("nest(5000)", tree=True), reduce("nest(5000)"))
        self.assertEqual((refused, text.count("wrap")), (1, 5000))

    def test_passages_add_equations_for_a_while(self):
        self.assertEqual(
            outcomes(
                request("open", module="M", name="P", text="op n : -> Int . eq n = 4 ."),
                reduce("f(n)", module="P"),
                reduce("f(n)", module="P", assume="eq n = 5 ."),
                request("close", module="P"),
                reduce("f(n)", module="P"),
                request("close", module="P"),
            ),
            [None, "8", "10", None, 1, 1],
        )

    def test_solutions_come_some_at_a_time(self):
        first, second, search = serve(
            request("match", module="M", pattern="X:Item R:Bag", term="a b c", limit=2),
            request("next", cursor="#1", limit=5),
            request("search", module="M", term="a", pattern="X:Item", arrow="=>+", condition="X:Item =/= b", limit=9),
        )
        self.assertEqual((first["result"]["cursor"], second["result"]["cursor"]), ("#1", None))
        found = first["result"]["solutions"] + second["result"]["solutions"]
        self.assertEqual(sorted(solution["bindings"][0]["term"] for solution in found), ["a", "b", "c"])
        binding = {"variable": "X", "sort": "Item", "term": "c"}
        self.assertEqual(search["result"]["solutions"], [{"term": "c", "bindings": [binding]}])

    def test_the_client_can_compute_an_operator(self):
        def response(id, **fields):
            return {"jsonrpc": "2.0", "id": id} | fields

        with subprocess.Popen([TRAM, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

            def exchange(message):
                print(json.dumps(message), file=server.stdin, flush=True)
                return json.loads(server.stdout.readline())

            exchange(request("define", module="H", operator="g"))
            exchange(request("load", text="mod! H { pr(NAT) op g : Nat -> Nat }"))
            for answer, wanted in [({"result": "5"}, "6"), ({"result": None}, "1 + g(2)"), ({"error": {}}, 1)]:
                call = exchange(reduce("1 + g(1 + 1)", module="H"))
                self.assertEqual(call["params"], {"module": "H", "operator": "g", "arguments": ["2"]})
                self.assertEqual(outcome(exchange(response(call["id"], **answer))), wanted)


class Failing(unittest.TestCase):
    def test_a_bad_request_gets_an_error_and_the_server_goes_on(self):
        cases = [
            (b"{oops", -32700),
            (b'"\xff"', -32700),
            (b"[" * 100000, -32700),
            (b"[]", -32600),
            (b"[1]", [-32600]),
            ({"id": 1, "method": "version"}, -32600),
            (request("oops"), -32601),
            (request("reduce"), 1),
            (reduce("a", max_rewrite=5), -32602),
            (reduce("a", max_rewrites=-1), -32602),
            (reduce({"op": 1}), -32602),
            (reduce("a", module="NOPE"), 1),
            (reduce("f(a)"), 1),
            (request("next", cursor="#9"), 1),
            (reduce("f(1)"), "2"),
        ]
        self.assertEqual(outcomes(*(message for message, _ in cases)), [wanted for _, wanted in cases])

    def test_diagnostics_are_data(self):
        (reply,) = serve(request("load", name="x.cafe", text="\nred in M : é + oops ."))
        diagnostic = {"severity": "error", "message": "M has no operator or variable 'é'", "file": "x.cafe"}
        self.assertEqual(reply["error"]["data"]["diagnostics"][0], diagnostic | {"line": 2, "column": 12})

    def test_a_limit_ends_only_its_request(self):
        self.assertEqual(
            outcomes(
                reduce("spin(1)", max_rewrites=10),
                reduce("spin(1)", timeout=0.05),
                reduce("nest(-1)"),
                reduce("f(1)"),
                options=["--max-memory", "64M"],
            ),
            [2, 3, 4, "2"],
        )

    def test_a_result_is_held_to_the_memory_limit(self):
        self.assertEqual(
            outcomes(
                reduce("dag(40)", tree=True),
                reduce("dag(17)", tree=True),
                reduce("dag(40)"),
                request("load", text="red in M : dag(40) ."),
                request("search", module="M", term="count(0)", pattern="X:Item", limit=10**9),
                reduce("f(1)"),
                options=["--max-memory", "64M"],
            ),
            [1, 4, 4, 4, 4, "2"],
        )

    def test_a_request_cannot_widen_the_limits_of_the_command_line(self):
        self.assertEqual(outcomes(reduce("nest(99)", max_rewrites=10**6), options=["--max-rewrites", "50"]), [2])

    def test_cancel_ends_the_request_that_it_names(self):
        cancel = {"jsonrpc": "2.0", "method": "cancel", "params": {"id": 7}}
        self.assertEqual(outcomes(reduce("spin(1)", 7), reduce("f(1)", 8), cancel), [5, "2"])

    def test_cancel_reaches_a_request_that_was_read_before_it(self):
        cancel = {"jsonrpc": "2.0", "method": "cancel", "params": {"id": 7}}
        more_than_one_read = b" " * 500000
        self.assertEqual(outcomes(reduce("spin(1)", 7), more_than_one_read, cancel), [5])

    def test_strings_and_ids_are_written_as_json(self):
        ids = [0, -1, 2**63 - 1, 1.5, "", 'a"\\\n\x01é']
        self.assertEqual([reply["id"] for reply in serve(*(reduce("a", id) for id in ids))], ids)

    def test_lines_as_people_write_them_are_read(self):
        line = json.dumps(reduce("f(1)")).encode()
        self.assertEqual(outcomes(b"\xef\xbb\xbf" + line + b"\r", b"", b" \r", line), ["2", "2"])


class Files(unittest.TestCase):
    def test_files_are_read_only_below_the_root(self):
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder, "the root")
            root.mkdir()
            outside = Path(folder, "the root.cafe")
            for path in [root / "inside.cafe", outside]:
                path.write_text("mod! F { [S] }")
            (root / "link.cafe").symlink_to(outside)
            loads = [request("load", file=name) for name in ["inside", "../the root.cafe", str(outside), "link.cafe"]]
            loads.append(request("load", text="in link.cafe"))
            self.assertEqual(outcomes(*loads, options=["--root", root]), [None, 1, 1, 1, 1])
            self.assertEqual(outcomes(request("load", file=str(root / "inside.cafe"))), [1])

    def test_the_client_can_supply_imports(self):
        load = request("load", text="in sub/one", files={"sub/one.cafe": "mod! ONE { [S] op o : -> S }"})
        self.assertEqual(outcomes(load, reduce("o", module="ONE")), [None, "o"])


class Batches(unittest.TestCase):
    def check(self, launcher):
        notification = {"jsonrpc": "2.0", "method": "version"}
        batch = [reduce(f"f({n})", n) for n in range(200)]
        batch += [request("open", module="M", name="P", text="eq f(N) = 0 ."), notification, reduce("oops")]
        batch += [reduce(f"f({n})", module="P") for n in range(50)]
        self.assertEqual(
            outcomes(batch, [notification], reduce("f(1)"), launcher=launcher),
            [[str(2 * n) for n in range(200)] + [None, 1] + ["0"] * 50, "2"],
        )

    def test_a_batch_is_answered_in_order(self):
        self.check([])

    def test_a_batch_is_answered_alike_by_several_ranks(self):
        self.check(RANKS)

    def test_ranks_outlive_json_at_the_limit_of_nesting_and_past_it(self):
        def nested(method, name, depth):
            return json.dumps(request(method, **{name: "?"})).replace('"?"', "[" * depth + "]" * depth).encode()

        def twice(line):
            return b"[" + line + b"," + line + b"]"

        lines = [twice(nested("sorts", "module", depth)) for depth in (2045, 2046)]
        lines += [nested("load", "text", 2046), nested("load", "text", 2047), [reduce("f(1)")] * 2]
        wanted = [[-32602] * 2, -32700, -32602, -32700, ["2"] * 2]
        self.assertEqual(outcomes(*lines), wanted)
        self.assertEqual(outcomes(*lines, launcher=RANKS), wanted)

    def test_a_call_to_the_client_from_a_batch_has_a_line_of_its_own(self):
        load = request("load", text="mod! H { pr(NAT) op g : Nat -> Nat }")
        batch = [request("define", module="H", operator="g"), load, reduce("g(1)", module="H")]
        call, replies = serve(batch, {"jsonrpc": "2.0", "id": 1, "result": "5"})
        self.assertEqual((call["method"], outcome(replies)), ("call", [None, None, "5"]))

    def test_a_batch_is_read_as_json_whatever_its_spacing(self):
        one = json.dumps(reduce("f(1)")).encode()
        for padding in [b"", b" " * 5000]:
            line = b"\t[ " + one + b' ,7,"]",null,[[]],' + padding + one + b" ] \r"
            self.assertEqual(outcomes(line), [["2", -32600, -32600, -32600, -32600, "2"]])

    def test_a_batch_that_is_not_json_gets_one_error_and_does_nothing(self):
        passage = request("open", module="M", name="P")
        filler = [reduce("f(1)")] * 3000
        for requests in [[passage], [passage, *filler], [*filler, passage], [reduce("spin(1)"), *filler]]:
            start = json.dumps(requests).encode()[:-1]
            lines = [start + end for end in [b"", b",]", b"]]", b" 1]", b",{]", b"]\0"]]
            self.assertEqual(outcomes(*lines, reduce("a", module="P")), [-32700] * len(lines) + [1])


unittest.main()
