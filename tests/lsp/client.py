"""A small client of `tram lsp`, for its tests and for measure.py."""

import json
import subprocess
from pathlib import Path


def units(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def position_at(text, index):
    lines = text[:index].replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return {"line": len(lines) - 1, "character": units(lines[-1])}


class Client:
    def __init__(self, command, root, capabilities=None, **options):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        self.root = Path(root)
        self.texts, self.versions, self.heard, self.requests = {}, {}, [], 0
        if capabilities is not None:
            self.ask("initialize", {"rootUri": self.root.as_uri(), "capabilities": capabilities})

    def send_bytes(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, parameters=None, **more):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more}).encode())

    def request(self, method, parameters=None):
        self.requests += 1
        self.notify(method, parameters, id=self.requests)
        return self.requests

    def receive(self, wanted):
        """The first message, heard already or yet to come, that `wanted` accepts."""
        while not (found := next(filter(wanted, self.heard), None)):
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            self.heard.append(json.loads(self.process.stdout.read(length).decode()))
        self.heard.remove(found)
        return found

    def response(self, number):
        return self.receive(lambda message: "method" not in message and message["id"] == number)

    def ask(self, method, parameters=None):
        response = self.response(self.request(method, parameters))
        assert "result" in response, response
        return response["result"]

    def uri(self, name):
        return name if ":" in name else (self.root / name).as_uri()

    def open(self, name, text, language=""):
        self.texts[name], self.versions[name] = text, 1
        document = {"uri": self.uri(name), "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def edit(self, name, start, end, new):
        text = self.texts[name]
        self.texts[name] = text[:start] + new + text[end:]
        self.versions[name] += 1
        change = {"range": {"start": position_at(text, start), "end": position_at(text, end)}, "text": new}
        self.notify("textDocument/didChange", {"textDocument": {"uri": self.uri(name), "version": self.versions[name]},
                                               "contentChanges": [change]})

    def replace(self, name, old, new):
        start = self.texts[name].index(old)
        self.edit(name, start, start + len(old), new)

    def diagnostics(self, name):
        """The next that are published for the document's present version."""
        return self.receive(lambda message: message.get("method") == "textDocument/publishDiagnostics"
                            and message["params"]["uri"] == self.uri(name)
                            and message["params"].get("version") == self.versions[name])["params"]["diagnostics"]

    def about(self, method, name, index=None, **more):
        position = {} if index is None else {"position": position_at(self.texts[name], index)}
        return self.ask("textDocument/" + method, {"textDocument": {"uri": self.uri(name)}, **position, **more})

    def close(self):
        self.ask("shutdown")
        self.notify("exit")
        self.process.communicate()
        return self.process.returncode
