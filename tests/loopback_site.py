"""A web server on loopback that logs each request and can be told to misbehave."""

import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    cut_off: bool = False


@dataclass
class Visit:
    method: str
    target: str
    headers: dict
    body: bytes
    time: float

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(self.body.decode() or urlsplit(self.target).query))


class Site:
    """`answer(visit)` gives each reply, unless `fault(visit)` gives one first."""

    def __init__(self, answer):
        self.answer, self.fault, self.visits = answer, lambda visit: None, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self._server.handle_error = lambda *_: None  # clients hang up on purpose
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def fail_with(self, *replies, on=""):
        """Give these replies, once each, to the next requests whose address contains `on`."""
        queue = list(replies)
        self.fault = lambda visit: queue.pop(0) if queue and on in visit.target else None


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        visit = Visit(self.command, self.path, dict(self.headers), sent, time.monotonic())
        site.visits.append(visit)
        reply = site.fault(visit) or site.answer(visit)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        time.sleep(reply.delay)
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body[: len(body) // 2] if reply.cut_off else body)

    do_POST = do_HEAD = do_GET

    def log_message(self, *_):
        pass
