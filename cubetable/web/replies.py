"""Results and errors as HTTP replies, in the JSON that `--json` prints."""

import json
from typing import Any

from starlette.responses import Response

from ..errors import CubetableError, TableError

_STATUSES = {"forbidden": 403, "not-found": 404, "wrong-method": 405, "slow-body": 408, "too-large": 413}
_STATUSES |= dict.fromkeys(("busy", "time-limit", "cancelled"), 503)


def json_reply(*results: object, status: int = 200) -> Response:
    """Give each result a line."""
    text = "".join(json.dumps(result) + "\n" for result in results)
    return Response(text, status, media_type="application/json" if len(results) == 1 else "application/x-ndjson")


def error_fields(error: CubetableError) -> dict[str, Any]:
    return {"code": error.code, "message": error.message}


def error_reply(error: CubetableError) -> Response:
    status = 503 if isinstance(error, TableError) else _STATUSES.get(error.code, 400)
    reply = json_reply({"error": error_fields(error)}, status=status)
    if error.code in ("busy", "time-limit"):
        reply.headers["Retry-After"] = "1"
    return reply


def event(name: str, data: object) -> str:
    """Write one server-sent event."""
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"
