"""Usage: lsp_test.py TRAM

Drives `tram lsp` as an editor does. Where a test names a place, `|` marks the cursor in a piece of the text.
"""

import os
import random
import re
import sys
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote

from client import Client

TRAM = os.path.abspath(sys.argv.pop(1))
CAPABILITIES = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}},
                "workspace": {"codeLens": {"refreshSupport": True}}}

STACK = """mod! STACK (X :: TRIV) {
  [Empty < Stack]
  op empty : -> Empty {constr}
  op _;_ : Elt Stack -> Stack {constr}
  op top : Stack -> Elt
  op is-empty : Stack -> Bool
  var S : Stack
  eq [peek]: top(E:Elt ; S) = E .
  eq is-empty(S) = (S == empty) .
}
view NUMBERS from TRIV to NAT { sort Elt -> Nat }
"""
PROOF = """input stack
mod! USE {
  pr(STACK(NUMBERS) * {sort Stack -> Pile})
  op spin : Nat -> Nat {strat: (1 0)}
  op when_use_ : Bool Pile -> Pile
  eq spin(N:Nat) = spin(N + 1) .
  eq when B:Bool use P:Pile = if B then P else empty fi .
}
open USE .
  op n : -> Nat .
  eq n = 6 .
  red top(n ; empty) * 7 .
  red is-empty(when false use (n ; empty)) .
close
open USE .
  op n : -> Bool .
  red n and true .
close
red in USE : spin(0) .
"""
PROOFS = """mod* COUNTER {
  [Sys]  op init : -> Sys {constr}  op skip : Sys -> Sys {constr}
  var S : Sys
  op even : Sys -> Bool
  op flag : Sys -> Bool  eq flag(init) = true .  eq flag(skip(S)) = flag(S) .
  eq even(S) = flag(S) .
  eq even(init) = flag(init) .
}
open COUNTER .
  :goal { eq even(skip(init)) = true . }
  :apply (RD)
close
set-output saved.cafe .
ipsgopen COUNTER .
  generate even(S:Sys) induction on S:Sys .
close
:save-proof .
red in COUNTER : flag(skip(init)) .
"""
MAUDE = r"""mod BOX{X :: TRIV} is
  sort Box{X} .
  var E : X$Elt .
  ops a b : -> Box{X} [ctor] .
  op go : Box{X} ~> Box{X} [iter] .
  op join : Box{X} Box{X} -> Box{X} [assoc] .
  rl [turn] : a => b .
  crl go(go(a)) => join(a, b, a) if go(a) => b /\ L:Box{X} := go^2(a) .
endm
mod USE is pr BOX{Nat} . eq go(B:Box{Nat}) = B:Box{Nat} . endm
search a =>* b .
"""
# A text of each language that declares `twice`, uses it, and computes 42.
LANGUAGES = {
    "a.cafe": "mod! M {\n pr(NAT)\n op twice : Nat -> Nat\n eq twice(N:Nat) = N + N .\n}\nred in M : twice(21) .\n",
    "a.obj": "obj M is\n pr NAT .\n op twice : Nat -> Nat .\n var N : Nat .\n eq twice(N) = N + N .\nendo\n"
             "red twice(21) .\n",
    "a.maude": "fmod M is\n pr NAT .\n op twice : Nat -> Nat .\n eq twice(N:Nat) = N:Nat + N:Nat .\nendfm\n"
               "red twice(21) .\n",
    "a.hocl": "let twice = replace-one x::int by x + x in\n<twice, 21>\n",
    "a.rec": "REC-SPEC M\nSORTS Nat\nCONS\n n21 : -> Nat\n n42 : -> Nat\nOPNS\n twice : Nat -> Nat\nVARS\nRULES\n"
             " twice(n21) -> n42\nEVAL\n twice(n21)\nEND-SPEC\n",
}


class Session(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="é #")
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()
        (self.root / "stack.cafe").write_text(STACK)
        self.start()

    def start(self, *options, capabilities=CAPABILITIES):
        environment = {**os.environ, "HOME": str(self.root), "XDG_CACHE_HOME": str(self.root)}
        client = self.client = Client([TRAM, "lsp", *options], self.root, capabilities, cwd=self.root, env=environment)
        self.addCleanup(lambda: self.assertEqual(client.close(), 0))

    def open(self, name, text, language=""):
        self.name = name
        self.client.open(name, text, language)
        return self.client.diagnostics(name)

    def replace(self, old, new):
        self.client.replace(self.name, old, new)
        return self.client.diagnostics(self.name)

    def at(self, method, piece, **more):
        index = self.client.texts[self.name].rindex(piece.replace("|", "")) + piece.index("|")
        return self.client.about(method, self.name, index, **more)

    def covered(self, extent, name=None):
        """The text of a range, which must be on one line."""
        name = name or self.name
        text = self.client.texts.get(name) or (self.root / name).read_text(encoding="utf-8-sig")
        line = re.split("\r\n|\r|\n", text)[extent["start"]["line"]].encode("utf-16-le", "surrogatepass")
        return line[2 * extent["start"]["character"]:2 * extent["end"]["character"]].decode("utf-16-le")

    def places(self, locations):
        named = [(os.path.relpath(unquote(place["uri"][7:]), self.root), place["range"]) for place in locations or []]
        return sorted((name, extent["start"]["line"], self.covered(extent, name)) for name, extent in named)

    def definition(self, piece):
        return self.places(self.at("definition", piece))

    def references(self, piece, declarations=True):
        return self.places(self.at("references", piece, context={"includeDeclaration": declarations}))

    def hover(self, piece):
        found = self.at("hover", piece)
        return found and found["contents"]["value"]

    def labels(self, piece):
        return {item["label"] for item in self.at("completion", piece)}

    def lenses(self):
        return self.client.about("codeLens", self.name)

    def run_lens(self, index):
        return self.client.ask("workspace/executeCommand", self.lenses()[index]["command"])


class Diagnostics(Session):
    def test_every_error_has_its_range_and_goes_when_it_is_mended(self):
        found = self.open("a.cafe", "mod! M {\n op f : Nta -> Bool\n op g : -> Bool\n eq g = tru .\n}\nred in N : 1 .")
        self.assertEqual([(self.covered(d["range"]), d["severity"]) for d in found], [("Nta", 1), ("tru", 1), ("N", 1)])
        self.replace("Nta", "Bool")
        self.replace("tru ", "true ")
        self.assertEqual(self.replace("N : 1", "M : g"), [])

    def test_positions_count_utf_16_units_after_any_line_ending(self):
        for ending in ("\n", "\r\n", "\r"):
            found = self.open("a.cafe", f'\ufeff-- 😀{ending}red in STRING :\t"😀é\ud83d" ++ 𝑥 .')
            self.assertEqual([self.covered(d["range"]) for d in found], ["𝑥"])
            self.assertEqual(self.replace("𝑥", '"y"'), [])

    def test_what_is_missing_is_shown_on_a_character(self):
        found = self.open("a.cafe", "mod! M {\n  [S]\n\n")
        self.assertEqual([self.covered(d["range"]) for d in found], ["]"])
        self.assertEqual(self.places([r["location"] for r in found[0]["relatedInformation"]]), [("a.cafe", 0, "M")])

    def test_an_import_is_read_as_the_editor_has_it(self):
        self.assertEqual(self.open("proof.cafe", PROOF), [])
        self.client.open("stack.cafe", STACK.replace("= E .", "= F ."))
        found, = self.client.diagnostics("proof.cafe")
        self.assertEqual(self.covered(found["range"]), "input stack")
        self.assertEqual(self.places([found["relatedInformation"][0]["location"]]), [("stack.cafe", 7, "F")])
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.client.uri("stack.cafe")}})
        self.assertEqual(self.client.diagnostics("proof.cafe"), [])

    def test_a_pipe_is_not_read(self):
        os.mkfifo(self.root / "pipe")
        self.assertIn("cannot read 'pipe'", self.open("a.cafe", "input pipe")[0]["message"])

    def test_the_files_of_the_command_line_come_first(self):
        self.start("stack.cafe")
        self.assertEqual(self.open("a.cafe", "red in STACK(NUMBERS) : empty ."), [])
        self.assertEqual(self.definition("emp|ty"), [("stack.cafe", 2, "empty")])
        self.assertEqual(self.open("stack.cafe", STACK), [])

    def test_a_text_with_no_name_has_the_language_that_the_editor_gives(self):
        self.assertEqual(self.open("untitled:1", LANGUAGES["a.obj"], "obj3"), [])
        self.assertEqual(self.at("definition", "tw|ice(21)")[0]["uri"], "untitled:1")


class Names(Session):
    def setUp(self):
        super().setUp()
        self.open("proof.cafe", PROOF)

    def test_each_kind_of_name_leads_to_its_declaration(self):
        for piece, wanted in {"to|p(n": ("stack.cafe", 4, "top"), "n |; empty) *": ("stack.cafe", 3, "_;_"),
                              "pr(ST|ACK": ("stack.cafe", 0, "STACK"), "NUM|BERS": ("stack.cafe", 10, "NUMBERS"),
                              "sort St|ack": ("stack.cafe", 1, "Stack"), "P:Pi|le": ("proof.cafe", 2, "Pile"),
                              "false u|se": ("proof.cafe", 4, "when_use_"), "then |P": ("proof.cafe", 6, "P"),
                              "top(n| ;": ("proof.cafe", 9, "n"), "red |n and": ("proof.cafe", 15, "n"),
                              "in US|E": ("proof.cafe", 1, "USE")}.items():
            self.assertEqual(self.definition(piece), [wanted], piece)
        self.assertEqual(self.definition("n a|nd"), [])

    def test_sorts_choose_between_namesakes(self):
        self.open("a.cafe", "mod! M {\n[A B]\nop x : -> A\nop x : -> B\nop f : B -> A\neq f(x) = x .\nlet y = f(x) .\n}"
                            "\nred in M : (y):A .")
        lines = [self.definition(piece)[0][1] for piece in ("eq f(|x)", "= |x .", "(|y)", "):|A")]
        self.assertEqual(lines, [3, 2, 6, 1])

    def test_hover_shows_the_declarations_and_the_terms_sort(self):
        self.assertEqual(self.hover("n |; empty) *"),
                         "```\nop _;_ : Nat Pile -> Pile {constr}, from STACK(X <= NUMBERS) * { ... }\n\n"
                         "n ; empty : Pile\n```")
        self.assertIn("op _*_ : NzNat NzNat -> NzNat", self.hover(") |* 7"))
        self.assertEqual(self.hover("* |7"), "```\n7 : NzNat\n```")
        self.assertEqual(self.hover("then |P"), "```\nvar P : Pile\n```")
        self.assertIsNone(self.hover("clo|se"))

    def test_the_users_text_stays_text_in_a_hover(self):
        self.open("a.cafe", 'red in STRING : "```<b>" .')
        self.assertEqual(self.hover("<|b>"), '````\n"```<b>" : String\n````')

    def test_references_reach_files_that_are_not_open(self):
        (self.root / "more").mkdir()
        (self.root / "more/all.cafe").write_text("input ../stack\ninput part\n")
        (self.root / "more/part.cafe").write_text("\ufeffred in STACK : top(empty) . -- top\n")
        (self.root / "other.cafe").write_text("mod! O { [S] op top : -> S }\nred in O : top .\n")
        uses = [("more/part.cafe", 0, "top"), ("proof.cafe", 11, "top"), ("stack.cafe", 7, "top")]
        self.assertEqual(self.references("to|p(n", declarations=False), uses)
        self.open("stack.cafe", STACK)
        self.assertEqual(self.references("op t|op"), sorted([("stack.cafe", 4, "top"), *uses]))
        self.assertEqual([line for _, line, _ in self.references("var |S")], [6, 7, 8, 8])

    def test_a_passages_constant_is_its_own(self):
        self.assertEqual([line for _, line, _ in self.references("eq |n")], [9, 10, 11, 12])

    def test_names_are_found_in_a_statement_that_is_half_typed(self):
        for half in ("red top(n ; ", "eq top(n ; ) = .", "op k : Pile -> \n red top(n ;"):
            self.open("a.cafe", PROOF.replace("red top(n ; empty) * 7 .", half))
            self.assertEqual(self.definition("to|p(n"), [("stack.cafe", 4, "top")], half)

    def test_completion_offers_what_is_in_sight(self):
        self.assertLessEqual({"n", "top", "when", "use", "Pile", "NAT", "NUMBERS", "ceq"}, self.labels("|red top"))
        self.assertLessEqual({"B", "P", "spin"}, self.labels("else |"))
        self.assertFalse({"n", "B"} & self.labels("|spin(0)"))
        self.open("a.cafe", "input stack\nmod! M { pr(STACK) var V : Stack\n eq top(V) = ")
        self.assertLessEqual({"V", "top"}, self.labels("= |"))

    def test_completion_leaves_out_what_cannot_be_written(self):
        self.open("a.maude", "fmod M is pr NAT . endfm\nred 1 + ")
        labels = self.labels("+ |")
        self.assertLessEqual({"quo", "true"}, labels)
        self.assertFalse({"*equal*", "*has-successors*", "suchThat"} & labels)

    def test_completion_replaces_the_word_that_is_being_typed(self):
        for typed, label, old in (("is-e", "is-empty", "is-e"), ("top(S:St", "Stack", "St"), ("top(", "empty", "")):
            self.open("a.cafe", f"input stack\nred in STACK : {typed}")
            item, = (item for item in self.at("completion", typed + "|") if item["label"] == label)
            self.assertEqual(self.covered(item["textEdit"]["range"]), old)

    def test_the_outline_nests_if_the_editor_can(self):
        tree = [(symbol["name"], symbol["range"]["end"]["line"], [child["name"] for child in symbol["children"]])
                for symbol in self.client.about("documentSymbol", self.name)]
        self.assertEqual(tree[0], ("USE", 7, ["spin", "when_use_"]))
        self.assertEqual(tree[2:], [("open USE", 17, ["n", "red n and true ."]), ("red in USE : spin(0) .", 18, [])])
        self.start(capabilities={})
        self.open("stack.cafe", STACK)
        flat = [(item["name"], item.get("containerName")) for item in self.client.about("documentSymbol", self.name)]
        self.assertEqual(flat[:2] + flat[-2:],
                         [("STACK", None), ("Empty", "STACK"), ("peek", "STACK"), ("NUMBERS", None)])


class Lenses(Session):
    def test_a_lens_runs_its_own_part_and_shows_the_result_until_an_edit(self):
        self.open("proof.cafe", PROOF.replace("open USE", "red in USE : spin(1) .\nopen USE", 1))
        self.assertEqual([self.covered(lens["range"]) for lens in self.lenses()],
                         ["red", "open", "red", "red", "open", "red", "red"])
        self.assertEqual(self.run_lens(3)["transcript"], "(true):Bool\n")
        self.assertEqual(self.run_lens(1)["transcript"], "(42):NzNat\n(true):Bool\n")
        self.assertEqual([lens["command"]["title"] for lens in self.lenses()[:4]],
                         ["Run", "42 : NzNat, true : Bool", "Run", "true : Bool"])
        self.client.receive(lambda message: message.get("method") == "workspace/codeLens/refresh")
        shown = self.client.receive(lambda message: message.get("method") == "window/showMessage")
        self.assertEqual(shown["params"], {"type": 3, "message": "(true):Bool"})

        old = self.lenses()[1]["command"]
        self.replace("n = 6", "n = 7")
        self.assertEqual(self.lenses()[1]["command"]["title"], "Run passage")
        self.assertIn("error", self.client.response(self.client.request("workspace/executeCommand", old)))

    def test_the_lenses_around_the_cursor_are_code_actions_too(self):
        self.open("proof.cafe", PROOF)
        cursor = {"line": 11, "character": 8}
        actions = self.client.about("codeAction", self.name, range={"start": cursor, "end": cursor})
        self.assertEqual(actions, [self.lenses()[index]["command"] for index in (1, 0)])
        self.assertEqual(self.client.about("codeAction", self.name, range={"start": cursor, "end": cursor},
                                           context={"only": ["source.fixAll"]}), [])

    def test_a_run_has_a_budget_and_writes_nothing(self):
        self.start("--max-rewrites", "3000000")
        self.open("proof.cafe", PROOF)
        outcome = self.run_lens(-1)
        self.assertTrue(outcome["failed"] and "too many rewrites" in outcome["title"], outcome)
        self.assertEqual(os.listdir(self.root), ["stack.cafe"])

    def test_proofs_are_run_only_by_their_lenses_and_never_saved(self):
        # The limit would make an error of any reduction in a check.
        self.start("--max-rewrites", "1")
        self.assertEqual(self.open("a.cafe", PROOFS), [])
        self.assertEqual(self.definition("generate ev|en"), [("a.cafe", 3, "even")])
        self.assertEqual([line for _, line, _ in self.references("generate ev|en")], [3, 5, 6, 9, 14])
        self.start()
        self.open("a.cafe", PROOFS)
        self.assertEqual([self.run_lens(index)["title"] for index in range(3)], ["true : Proof"] * 2 + ["true : Bool"])
        self.assertEqual(os.listdir(self.root), ["stack.cafe"])

    def test_no_other_question_runs_a_command_of_any_language(self):
        # Each would run for ever. There is no limit, so one that ran would get no answer.
        self.start("--timeout", "100000")
        loop = "mod! L { [S] ops a b c : -> S op p : S -> Bool eq a = a . eq p(X:S) = p(X) . trans b => b . }\n"
        for name, text in {
            "a.cafe": loop + "select L .\nlet x = a .\nred x .\nred $$term .\nexec b .\nred a =(*,*)=>* c .\n"
                             "start a .\napply red at term .\n:goal { eq p(c) = true . }\n:auto\n",
            "a.obj": "obj L is sort S . op a : -> S . eq a = a . endo\nred a .\nstart a .\napply red at term .\n",
            "a.maude": "mod L is sort S . ops a b : -> S . eq a = a . rl b => b . endm\nred a .\nrew b .\n"
                       "continue 1 .\nfrew b .\nsearch a =>* b .\nshow search graph .\nmatch X:S <=? a .\n",
            "a.hocl": "let up = replace x::int by x + 1 in <up, 1>; <1 .. 1000000000000>",
            "a.rec": "REC-SPEC L\nSORTS S\nCONS\nOPNS\n a : -> S\nVARS\nRULES\n a -> a\nEVAL\n a\nEND-SPEC\n",
        }.items():
            self.assertEqual(self.open(name, text), [], name)
            for method in ("hover", "completion", "documentSymbol", "codeLens"):
                self.client.about(method, name, len(text))
        self.assertEqual(os.listdir(self.root), ["stack.cafe"])

    def test_the_server_answers_during_a_run_and_can_cancel_it(self):
        self.start("--timeout", "1000")
        self.open("proof.cafe", PROOF)
        number = self.client.request("workspace/executeCommand", self.lenses()[-1]["command"])
        self.assertIn("op spin", self.hover("sp|in(0)"))
        self.client.notify("$/cancelRequest", {"id": number})
        self.assertEqual(self.client.response(number)["error"]["code"], -32800)

    def test_a_run_tells_of_an_error_that_could_have_changed_it(self):
        self.open("proof.cafe", PROOF.replace("eq n = 6", "eq n = six"))
        self.assertTrue(self.run_lens(0)["failed"])
        self.assertEqual(self.run_lens(2)["title"], "true : Bool (after an error)")
        self.assertEqual(self.run_lens(4)["title"], "n : Bool")
        self.open("a.cafe", "select NAT .\nopen NOTHING .\nred 1 + 1 .\nclose")
        self.assertEqual(self.run_lens(1)["title"], "Not run (after an error)")

    def test_a_run_has_the_last_result_and_behavioural_equivalence(self):
        self.open("a.cafe", "select NAT .\nred 2 * 3 .\nred $$term * 7 .\n")
        self.assertEqual(self.run_lens(1)["title"], "42 : NzNat")
        self.open("c.cafe", "mod! M { [S] ops a b : -> S op f : S -> S trans [go]: a => b . }\nselect M .\n"
                            "exec a .\nred f($$term) .\nred f($$term) .\n"
                            "start f(a) .\napply .go within term .\nred $$term .\n")
        self.assertEqual([self.run_lens(index)["title"] for index in (2, 3)], ["f(f(b)) : S", "f(b) : S"])
        self.open("b.cafe", "mod* C { *[H]* bop on : H -> Bool op h : -> H }\nred in C : h =*= h .")
        self.assertEqual(self.run_lens(0)["title"], "true : Bool")


class Languages(Session):
    def test_each_language_is_served(self):
        for name, text in LANGUAGES.items():
            with self.subTest(name):
                self.assertEqual(self.open(name, text), [])
                declared = next(n for n, line in enumerate(text.split("\n")) if "twice" in line)
                self.assertEqual(self.definition("tw|ice"), [(name, declared, "twice")])
                self.assertEqual(len(self.references("tw|ice")), text.count("twice"))
                self.assertIn("twice", self.hover("tw|ice"))
                self.assertIn("twice", self.labels("tw|ice"))
                self.assertIn("'twice'", str(self.client.about("documentSymbol", name)))
                self.assertIn("42", self.run_lens(-1)["title"])
                last = text.rindex("twice")
                self.client.edit(name, last, last + 5, "thrice")
                self.assertEqual([self.covered(d["range"]) for d in self.client.diagnostics(name)], ["thrice"])

    def test_maudes_conditions_flat_calls_and_structured_sorts_have_names_too(self):
        self.assertEqual(self.open("a.maude", MAUDE), [])
        for piece, wanted in {"=> |b /": (3, "b"), "if |go": (4, "go"), "a, |b, a": (3, "b"), "j|oin(a": (5, "join"),
                              ":= g|o^2": (4, "go"), "L:Bo|x{X}": (1, "Box{X}"), "=>* |b": (3, "b"),
                              "pr B|OX": (0, "BOX"), "B:Box{N|at}": (1, "Box{X}")}.items():
            self.assertEqual(self.definition(piece), [("a.maude", *wanted)], piece)
        self.assertEqual([line for _, line, _ in self.references("ops a |b")], [3, 6, 7, 7, 10])
        self.assertIn("op join : Box{X} Box{X} -> Box{X} [assoc]", self.hover("op jo|in"))
        self.assertIn("op a : -> Box{X} [ctor]", self.hover("ops |a"))
        self.assertIn("op go : [Box{X}] -> [Box{X}] [iter]", self.hover("op g|o"))
        self.assertIn("Solution 1", self.run_lens(0)["transcript"])
        self.assertEqual(self.lenses()[0]["command"]["title"], "true : Bool")

    def test_a_chemical_program_has_its_own_scopes_and_the_operators_that_it_uses(self):
        (self.root / "a.cafe").write_text(LANGUAGES["a.cafe"])
        self.assertEqual(self.open("a.hocl", 'use "a.cafe"\nlet go = replace x::Nat, <x, ?w> by twice(x), ?w in\n'
                                   "let stop = replace-one go,\n x by x in <go, stop>"), [])
        for piece, wanted in {"tw|ice": ("a.cafe", 2, "twice"), "twice(|x": ("a.hocl", 1, "x"),
                              "by |x in": ("a.hocl", 3, "x"), "?|w in": ("a.hocl", 1, "?w")}.items():
            self.assertEqual(self.definition(piece), [wanted], piece)
        self.assertEqual([line for _, line, _ in self.references("let g|o")], [1, 2, 3])
        self.assertEqual(len(self.references("replace |x")), 3)
        self.assertIn("sort Nat", self.hover("N|at"))
        self.assertIn("let stop = replace-one go, x by x", self.hover("st|op>"))
        self.replace("stop>", "st")
        self.assertLessEqual({"stop", "twice", "Nat", "replace"}, self.labels(", st|"))

    def test_a_text_that_is_read_whole_offers_its_words_after_a_mistake(self):
        self.open("a.rec", LANGUAGES["a.rec"].replace("-> n42\nEVAL", "-> twice(\nEVAL"))
        self.assertLessEqual({"twice", "n42", "RULES"}, self.labels("-> twice(|"))

    def test_half_typed_text_gets_an_answer_to_everything(self):
        draw = random.Random(int(os.environ.get("SEED", 1)))
        for name, whole in {**LANGUAGES, "b.cafe": STACK, "c.cafe": PROOF, "d.cafe": PROOFS, "b.maude": MAUDE}.items():
            for _ in range(int(os.environ.get("CUTS", 6))):
                cut = draw.randrange(len(whole))
                text = whole[:cut] + draw.choice(["", "", '"', "(", "\0", "}"]) + whole[cut + draw.choice([1, 9, 999]):]
                self.assertNotIn("tram failed", str(self.open(name, text)), text)
                for method in ("hover", "references", "completion", "documentSymbol"):
                    self.client.about(method, name, cut)


class Protocol(Session):
    def code(self, method, parameters=None):
        return self.client.response(self.client.request(method, parameters))["error"]["code"]

    def test_wrong_messages_get_errors_and_the_server_goes_on(self):
        self.assertEqual(self.code("textDocument/rename"), -32601)
        self.assertEqual(self.code("textDocument/hover", {"textDocument": {"uri": "file:///absent"}}), -32602)
        self.assertEqual(self.code("workspace/executeCommand", {"command": "tram.run"}), -32602)
        for body, code in ((b"{", -32700), (b"", -32700), (b"[1]", -32600)):
            self.client.send_bytes(body)
            self.assertEqual(self.client.response(None)["error"]["code"], code)
        for method in ("didOpen", "didChange", "didClose", "didSave", "unheardOf"):
            self.client.notify("textDocument/" + method, {"textDocument": 1})
        self.open("a.cafe", "red in NAT : 1 .")
        far = {"textDocument": {"uri": self.client.uri("a.cafe")}, "position": {"line": 9, "character": 99}}
        self.assertIsNone(self.client.ask("textDocument/hover", far))

    def test_a_flood_of_requests_is_answered(self):
        self.open("a.cafe", "red in NAT : 1 .")
        numbers = [self.client.request("textDocument/codeLens", {"textDocument": {"uri": self.client.uri("a.cafe")}})
                   for _ in range(30)]
        self.assertEqual([len(self.client.response(number)["result"]) for number in numbers], [1] * 30)

    def test_the_server_must_be_initialized_and_shut_down(self):
        self.client = Client([TRAM, "lsp", "--stdio"], self.root)
        self.assertEqual(self.code("shutdown"), -32002)
        self.client.process.communicate()
        self.assertEqual(self.client.process.returncode, 1)


if __name__ == "__main__":
    unittest.main()
