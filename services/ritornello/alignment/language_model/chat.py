"""The OpenAI-style chat API, as Ollama, llama.cpp, vLLM and the hosted services speak it."""

import email.utils
import re
import time
from typing import Any, NamedTuple

import httpx
import orjson

from ritornello.runtime import calls, limits
from ritornello.runtime.credentials import without_credentials
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.http_client import cause, open_client
from ritornello.runtime.settings import Settings, variable

CONNECT_SECONDS, REPLY_SECONDS = 10, 1800
BUSY, MOST_TRIES, LONGEST_PAUSE = (429, 502, 503, 529), 5, 120
MOST_REPLY_BYTES = 4 * limits.MB
OPTIONAL = {"temperature": "temperature", "response_format": "response_format|json_schema|structured|grammar"}
"""Fields that some models refuse, and the words of a refusal that point to each."""
OVERFLOW = re.compile(
    r"context[ _](?:size|length|window)|too many tokens|prompt is too long|maximum model length", re.I
)
TOKEN = re.compile(r"[^\W\d_]+|\d+")
"""No tokenizer makes fewer tokens than there are of these."""
USUAL_CONTEXTS, NEARLY = 512, 8
"""A context's size is a multiple of the one, and a prompt that was cut to fit is within the other of it."""


class TooLongError(RitornelloError):
    def __init__(self, what: str) -> None:
        advice = "give it a context of 32,000 tokens or more (for Ollama, OLLAMA_CONTEXT_LENGTH), or send less"
        super().__init__(f"the language model {what}; {advice}", Code.TOO_LARGE)


class Reply(NamedTuple):
    text: str
    tokens_read: int


class Chat:
    def __init__(self, settings: Settings) -> None:
        if not (settings.language_model_url and settings.language_model):
            names = " and ".join(map(variable, ("language_model_url", "language_model")))
            raise RitornelloError(
                f"no language model is named; set {names} where the aligning is done", Code.MODEL_MISSING
            )
        self._url, self._key = settings.language_model_url, settings.language_model_key
        self.model, self.host = settings.language_model, httpx.URL(self._url).netloc.decode()
        self.fingerprint = f"{without_credentials(self._url)} {self.model}"
        self._refused: set[str] = set()

    def answer(self, turns: list[str], schema: dict[str, Any]) -> str:
        """`turns` are the user's and the model's, by turns."""
        reply = self._complete(turns, schema)
        # Ollama cuts a prompt in silence. One that was cut reads no longer when it is made longer.
        read = reply.tokens_read
        if read and (read < len(TOKEN.findall(" ".join(turns))) or (read + NEARLY) % USUAL_CONTEXTS <= 2 * NEARLY):
            longer = self._complete([*turns[:-1], turns[-1] + " Thank you." * NEARLY], schema)
            if abs(longer.tokens_read - read) < NEARLY:
                raise TooLongError(f"read only {read:,} tokens of the text")
        return reply.text

    def _complete(self, turns: list[str], schema: dict[str, Any]) -> Reply:
        question = {
            "model": self.model,
            "messages": [{"role": ("user", "assistant")[at % 2], "content": turn} for at, turn in enumerate(turns)],
            "temperature": 0,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": schema},
            },
        }
        for tries in range(1, MOST_TRIES + 1):
            response, body = self._post({name: value for name, value in question.items() if name not in self._refused})
            if response.is_success:
                return self._reply(body)
            said = body.decode(errors="replace")
            refused = {name for name, words in OPTIONAL.items() if re.search(words, said)} - self._refused
            if OVERFLOW.search(said) or response.status_code == 413:
                raise TooLongError("has too small a context for this text")
            if refused and response.status_code in (400, 422):
                self._refused |= refused
            elif response.status_code not in BUSY or tries == MOST_TRIES or not _pause(response, tries):
                break
        raise self._refusal(response, said)

    def _post(self, question: dict[str, Any]) -> tuple[httpx.Response, bytes]:
        headers = {"authorization": f"Bearer {self._key}"} if self._key else {}
        client = open_client(timeout=httpx.Timeout(REPLY_SECONDS, connect=CONNECT_SECONDS), headers=headers)

        def exchange() -> tuple[httpx.Response, bytes]:
            body = bytearray()
            with client.stream("POST", f"{self._url}/chat/completions", json=question) as response:
                for piece in response.iter_bytes():
                    if len(body := body + piece) > MOST_REPLY_BYTES:
                        raise self._fault("sent a reply that is far too long")
            return response, bytes(body)

        with client:
            try:
                return calls.awaited(exchange)
            except httpx.HTTPError as fault:
                raise self._fault(f"cannot be reached ({cause(fault)})") from None

    def _reply(self, body: bytes) -> Reply:
        try:
            completion = orjson.loads(body)
            choice, read = completion["choices"][0], int((completion.get("usage") or {}).get("prompt_tokens") or 0)
            text, reason = str(choice["message"].get("content") or ""), choice.get("finish_reason")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._fault(f"gave no chat completion; check {variable('language_model_url')}") from None
        if reason == "length":
            raise TooLongError("was cut short in its reply")
        return Reply(text, read)

    def _refusal(self, response: httpx.Response, said: str) -> RitornelloError:
        status = response.status_code
        if status in (401, 403):  # The words of such a refusal may quote the key.
            return self._fault(f"refused the key ({status}); check {variable('language_model_key')}")
        if status == 429:
            return self._fault("is at its limit of calls (429); try again later", Code.OVERLOADED)
        if status == 404 or response.is_redirect:
            advice = f"check {variable('language_model')}, and that the address ends as in http://localhost:11434/v1"
            return self._fault(f"is not found there ({status}); {advice}")
        said = said.replace(self._key, "…") if self._key else said
        return self._fault(f"answered {status}: {' '.join(said.split())[:200]}")

    def _fault(self, what: str, code: Code = Code.UNAVAILABLE) -> RitornelloError:
        return RitornelloError(f"the language model {self.model!r} at {self.host} {what}", code)


def _pause(response: httpx.Response, tries: int) -> bool:
    """Waits as long as the server asks, in seconds or until a date, unless that is too long."""
    asked = response.headers.get("retry-after", "")
    date = email.utils.parsedate_tz(asked)
    seconds = email.utils.mktime_tz(date) - time.time() if date else 2.0 ** (tries - 1)
    seconds = float(asked) if re.fullmatch(r"\d+(\.\d+)?", asked) else seconds
    if seconds > min(LONGEST_PAUSE, (calls.current.get() or calls.Call()).remaining()):
        return False
    calls.awaited(lambda: time.sleep(max(seconds, 0)))
    return True
