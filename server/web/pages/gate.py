"""Who gets in to the pages: a browser that has opened the owner's link, and no other site through that browser."""

import hmac
import secrets

from starlette.requests import Request
from starlette.responses import Response

from inner_life.storage.text import digest

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # With "no-referrer", a browser would post our own forms with the origin "null".
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_REMEMBERED_SECONDS = 90 * 24 * 3600


class Gate:
    """`key` is the link's secret. If it `is_lasting`, it outlives the server, and the cookie outlives the browser."""

    def __init__(self, key: str, *, is_lasting: bool) -> None:
        self._key = key
        self._is_lasting = is_lasting
        self._single_use_keys: set[str] = set()
        self._cookie = self._derived("cookie")
        self.form_token = self._derived("form")
        """Each of our forms holds it. Another site can't read it, and so can't post one."""

    def single_use_key(self) -> str:
        """Return a key for a browser's command line, which other accounts on this machine can read."""
        key = secrets.token_hex(16)
        self._single_use_keys.add(key)
        return key

    def is_opened_by(self, key: str) -> bool:
        used = {each for each in self._single_use_keys if _same(each, key)}
        self._single_use_keys -= used
        return bool(used) or _same(self._key, key.strip())

    def give_cookie(self, request: Request, response: Response) -> None:
        response.set_cookie(
            _cookie_name(request),
            self._cookie,
            max_age=_REMEMBERED_SECONDS if self._is_lasting else None,
            secure=request.url.scheme == "https",
            httponly=True,
            samesite="lax",  # With "strict", the link wouldn't work from a message in another site.
        )

    def knows(self, request: Request) -> bool:
        return _same(self._cookie, request.cookies.get(_cookie_name(request), ""))

    def is_own_form(self, token: str) -> bool:
        return _same(self.form_token, token)

    def _derived(self, purpose: str) -> str:
        return hmac.new(self._key.encode(), purpose.encode(), "sha256").hexdigest()


def is_from_another_site(request: Request) -> bool:
    """Return whether the browser says so. Another port on this machine is another site too."""
    return request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")


def is_a_followed_link(request: Request) -> bool:
    return request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"


def _cookie_name(request: Request) -> str:
    """Return a name for this address alone, since a browser shares a machine's cookies among its ports."""
    return f"inner-life-{digest(request.headers.get('host', ''))[:8]}"


def _same(secret: str, given: str) -> bool:
    return hmac.compare_digest(secret.encode(), given.encode(errors="replace"))
