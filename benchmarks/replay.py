"""A chat server that replays answers from files, to measure a language model that has no endpoint here.

    python benchmarks/replay.py FOLDER PORT

A prompt that has no answer yet is written to FOLDER/NAME.txt, and gets an empty one. Have the model answer it in
NAME.json, and run the same commands again under another RITORNELLO_LANGUAGE_MODEL, to pass the cache.
"""

import hashlib
import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Replay(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        prompt = "\n\n".join(message["content"] for message in messages)
        file = Path(sys.argv[1], hashlib.sha256(prompt.encode()).hexdigest()[:10] + ".json")
        file.with_suffix(".txt").write_text(prompt, encoding="utf-8")
        answer = file.read_text(encoding="utf-8") if file.exists() else '{"movements": [], "changes": []}'
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": answer}}]}).encode())


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Replay).serve_forever()
