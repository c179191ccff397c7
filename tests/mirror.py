"""A loopback web server that acts as a mirror of HanLP's files and of the Hugging Face hub."""

import hashlib
import json
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

COMMIT = "c" * 40


class Mirror(ThreadingHTTPServer):
    """Serves the files under `root`. A hub model OWNER/NAME is the folder root/OWNER/NAME/COMMIT.

    `faults[file name]` lists what goes wrong with that file's next downloads, one entry each:
    an HTTP status, "cut" or "stall" (after half of the bytes), "silent" or "no range".
    """

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root, self.url = root, f"http://127.0.0.1:{self.server_port}"
        self.faults = defaultdict(list)
        self.branches = {"main": COMMIT}
        self.gated = False
        self.file_headers = {}
        self.sent = []  # (file name, first byte) of each download
        self.closing = threading.Event()


@contextmanager
def serving(root):
    with Mirror(root) as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.closing.set()
            mirror.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = unquote(self.path).partition("?")[0].strip("/").split("/")
        faults = self.server.faults[parts[-1]] if self.command == "GET" else []
        self.fault = faults.pop(0) if faults else None
        if self.fault == "silent":
            self.server.closing.wait()
        elif isinstance(self.fault, int):
            self.answer(self.fault)
        elif parts[:2] == ["api", "models"]:
            self.describe_model(parts[2:4], "/".join(parts[5:]) or "main")
        elif parts[2:3] != ["resolve"]:
            self.send_file(self.server.root.joinpath(*parts))
        elif self.server.gated:
            self.answer(401, {"X-Error-Code": "GatedRepo"})
        else:
            commit = self.server.branches.get(parts[3], parts[3])
            path = self.server.root.joinpath(*parts[:2], commit, *parts[4:])
            self.send_file(path, {"X-Repo-Commit": commit, **self.server.file_headers})

    do_HEAD = do_GET

    def describe_model(self, name, revision):
        model = self.server.root.joinpath(*name)
        folders = list(model.glob(self.server.branches.get(revision, revision) + "*"))
        if not folders:
            code = "RevisionNotFound" if model.is_dir() else "RepoNotFound"
            self.answer(404, {"X-Error-Code": code})
            return
        siblings = [{"rfilename": file.name} for file in sorted(folders[0].iterdir())]
        info = {"id": "/".join(name), "sha": folders[0].name, "siblings": siblings}
        self.answer(200, body=json.dumps(info).encode())

    def send_file(self, path, headers=None):
        if not path.is_file():
            self.answer(404)
            return
        data = path.read_bytes()
        headers = {"ETag": f'"{hashlib.sha1(data).hexdigest()}"', **(headers or {})}
        asked = "" if self.fault == "no range" else self.headers.get("Range", "")
        start = int(asked.removeprefix("bytes=").partition("-")[0] or 0)
        if self.command == "GET":
            self.server.sent.append((path.name, start))
        if not start:
            self.answer(200, headers, data)
        elif start >= len(data):
            self.answer(416)
        else:
            headers["Content-Range"] = f"bytes {start}-{len(data) - 1}/{len(data)}"
            self.answer(206, headers, data[start:])

    def answer(self, status, headers=None, body=b""):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            with suppress(ConnectionError):
                self.wfile.write(body[: len(body) // 2] if self.fault in ("cut", "stall") else body)
            if self.fault == "stall":
                self.server.closing.wait()

    def log_message(self, *_):
        pass
