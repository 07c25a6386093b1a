#!/usr/bin/env python3
"""A client of `tram serve` that needs only the standard library.

Run it to see it work: client.py [COMMAND THAT STARTS TRAM]...
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

Object = dict[str, Any]


class TramError(Exception):
    """A request failed. docs/embedding.md lists the codes."""

    def __init__(self, error: Object) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]
        self.diagnostics: list[Object] = error.get("data", {}).get("diagnostics", [])


class Tram:
    """A server of its own, which ends with the `with` block."""

    def __init__(self, command: Sequence[str] = ("tram",)) -> None:
        self._process = subprocess.Popen(
            [*command, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self._functions: dict[tuple[str, str], Callable[..., Object | str | None]] = {}
        self._last_id = 0

    def __enter__(self) -> "Tram":
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.communicate()

    def request(self, method: str, **parameters: Any) -> Object:
        """Makes one request, and returns its result."""
        return _result(self._exchange(self._message(method, parameters)))

    def batch(self, method: str, each: Iterable[Object]) -> list[Object]:
        """Makes many requests in one message, which is faster, and spreads over the ranks under mpirun."""
        messages = [self._message(method, parameters) for parameters in each]
        return [_result(response) for response in self._exchange(messages)] if messages else []

    def solutions(self, method: str, **parameters: Any) -> Iterator[Object]:
        """The solutions of a `match` or a `search`, each found when it is asked for."""
        result = self.request(method, **parameters)
        try:
            yield from result["solutions"]
            while result["cursor"]:
                result = self.request("next", cursor=result["cursor"])
                yield from result["solutions"]
        finally:
            if result["cursor"] and self._process.poll() is None:
                self.request("close", cursor=result["cursor"])

    def define(self, module: str, operator: str, function: Callable[..., Object | str | None]) -> None:
        """Has `function` compute an operator, from trees. Call it before the module is loaded."""
        self._functions[module, operator] = function
        self.request("define", module=module, operator=operator, tree=True)

    def _message(self, method: str, parameters: Object) -> Object:
        self._last_id += 1
        return {"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": parameters}

    def _exchange(self, message: Object | list[Object]) -> Any:
        assert self._process.stdin and self._process.stdout
        while True:
            print(json.dumps(message), file=self._process.stdin, flush=True)
            line = self._process.stdout.readline()
            if not line:
                raise EOFError("the server has ended")
            reply = json.loads(line)
            if "method" not in reply:
                return reply
            call = reply["params"]
            value = self._functions[call["module"], call["operator"]](*call["arguments"])
            message = {"jsonrpc": "2.0", "id": reply["id"], "result": value}


def _result(response: Object) -> Object:
    if "error" in response:
        raise TramError(response["error"])
    result: Object = response["result"]
    return result


JUGS = """
mod! JUGS {
  pr(INT)
  [Jugs]
  op <_,_> : Int Int -> Jugs {constr}
  op least : Int Int -> Int
  op spin : Int -> Int
  vars S L : Int
  eq spin(S) = spin(S) .
  trans < S, L > => < 3, L > .
  trans < S, L > => < S, 5 > .
  trans < S, L > => < 0, L > .
  trans < S, L > => < S, 0 > .
  trans < S, L > => < S - least(S, 5 - L), L + least(S, 5 - L) > .
  trans < S, L > => < S + least(L, 3 - S), L - least(L, 3 - S) > .
}
"""


def main() -> None:
    with Tram(sys.argv[1:] or ["tram"]) as tram:
        tram.define("JUGS", "least", lambda left, right: {"value": min(left["value"], right["value"])})
        tram.request("load", text=JUGS)

        squares = tram.batch("reduce", ({"module": "JUGS", "term": f"{n} * {n}"} for n in range(1, 6)))
        print("squares:", *(square["term"] for square in squares))

        for solution in tram.solutions("search", module="JUGS", term="< 0, 0 >", pattern="< S, 4 >"):
            print("four litres:", solution["term"])

        try:
            tram.request("reduce", module="JUGS", term="spin(1)", max_rewrites=1000)
        except TramError as error:
            print("stopped:", error)


if __name__ == "__main__":
    main()
