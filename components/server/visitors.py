"""Which browser is asking, and whether it may see the uploads that its settings name."""

import secrets

from flask import Response, current_app, g, request

from ...core.errors import InputError
from ..state import Query, unpacked
from ..storage.uploads import Upload, Uploads

COOKIE = "eigenlens-visitor"
A_YEAR = 365 * 24 * 3600
NOT_YOURS = "Only whoever uploaded this file can see its table, or read it in another way."


def visitor() -> str:
    """A random name that the browser keeps in a cookie. A notebook's server has one visitor."""
    if "visitor" not in g:
        known = current_app.config["SOLE_VISITOR"] or request.cookies.get(COOKIE, "")[:64]
        g.visitor, g.is_new_visitor = known or secrets.token_hex(16), not known
    return g.visitor


def owner() -> str:
    """The visitor, as the owner of an upload. The reply will carry the cookie if they have none."""
    g.uploaded = True
    return visitor()


def remember_owner(response: Response) -> Response:
    if g.get("uploaded") and g.is_new_visitor:
        response.set_cookie(COOKIE, g.visitor, A_YEAR, httponly=True, samesite="Lax")
    return response


def admitted(query: Query, uploads: Uploads) -> dict[str, str]:
    """The query as this visitor may use it.

    The card about someone else's file is left out. Reading such a file in a way that its owner has
    not shown raises an `InputError`.
    """
    query, review = dict(query), unpacked(query.get("review", ""))
    if not uploads.are_open_to(visitor(), review):
        del query["review"]
    if pin := unpacked(query.get("pin", "")):
        admitted({**pin, "review": ""}, uploads)
    if query.get("source") == Upload.name:
        _require_admitted(query, uploads, settled=not query.get("review"))
    if query.get("review"):
        _require_admitted(review, uploads, settled=False)
    return query


def _require_admitted(query: Query, uploads: Uploads, settled: bool) -> None:
    if not uploads.admit(visitor(), query, settled):
        raise InputError(NOT_YOURS)
