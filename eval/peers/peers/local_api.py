"""An OpenAI-compatible server on a free loopback port, whose replies come from plain functions."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
Chat = Callable[[Json], str]
Embed = Callable[[list[str]], list[list[float]]]


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    chat: Chat
    embed: Embed | None


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    # With Nagle's algorithm each reply would wait 40 ms for an acknowledgement.
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/chat/completions"):
            self._complete(request)
        elif self.path.endswith("/embeddings") and self.server.embed:
            texts = [request["input"]] if isinstance(request["input"], str) else request["input"]
            vectors = enumerate(self.server.embed(texts))
            self._send(json.dumps({"data": [{"index": at, "embedding": v} for at, v in vectors]}))
        else:
            self.send_error(404)

    def _complete(self, request: Json) -> None:
        message = {"role": "assistant", "content": self.server.chat(request)}
        head = {"id": "local", "created": 0, "model": request["model"]}
        choice = {"index": 0, "finish_reason": "stop"}
        if request.get("stream"):
            chunk = head | {"choices": [choice | {"delta": message}]}
            self._send(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", "text/event-stream")
        else:
            self._send(json.dumps(head | {"choices": [choice | {"message": message}]}))

    def _send(self, text: str, kind: str = "application/json") -> None:
        body = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serve(chat: Chat, embed: Embed | None = None) -> Iterator[str]:
    """Yields the base URL."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.chat, server.embed = chat, embed
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
