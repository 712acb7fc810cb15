"""The Flask app: the page, its assets, and the API. It holds no state that a visitor would miss."""

import gzip
import hashlib
import re
import threading
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from forest.api.dispatcher import Dispatcher, Reply, make_error_reply
from forest.api.provided import ModelDispatcher, describe_settings, list_panels
from forest.data.limits import MAX_BYTES, MEGABYTE
from forest.data.published import PublishedTables
from forest.frontend.assets import build_assets, compute_site_hash, get_plotly_url, read_plotly
from forest.frontend.config import LanShare, ProvidedModelConfig
from forest.frontend.page import render_page
from forest.frontend.policy import make_security_policy
from forest.grading.grader import Grader
from forest.lessons import encode_course
from forest.server.disconnect import make_cancellation_check
from forest.server.offloading import Router
from forest.server.resources import compute_cache_scale
from forest.training.provided import ProvidedModel

_IMMUTABLE = "public, max-age=31536000, immutable"
_MIME_TYPES = {".js": "text/javascript", ".css": "text/css"}
_MIN_GZIP_BYTES = 60_000  # smaller responses are mostly a PNG, which is compressed already
_LARGE_UPLOAD_BYTES = 500_000
_MAX_LARGE_UPLOADS = 8  # in memory at once


def create_app(
    lessons_directory: Path | None = None,
    provided_file_url: str | None = None,
    lan_share: LanShare | None = None,
    worker_count: int = 1,
    provided_model: ProvidedModel | None = None,
    tables: PublishedTables | None = None,
) -> Flask:
    """`worker_count` is the number of processes that will share the memory limit."""
    tables = tables or {}
    app = Flask(__name__, static_folder=None)
    # A chunked body is silently cut off at this length, so one more byte is read to detect that.
    app.config["MAX_CONTENT_LENGTH"] = MAX_BYTES + 1
    # The background process has no provided model, so those requests stay in this one.
    router = ModelDispatcher(provided_model) if provided_model else Router(compute_cache_scale(worker_count), tables)
    app.extensions["router"] = router
    model_config = _describe_model(provided_model) if provided_model else None
    page = render_page(
        provided_file_url=provided_file_url, lan_share=lan_share, provided_model=model_config, tables=tables
    )
    handle_api_request = partial(_handle_api_request, router, threading.Semaphore(_MAX_LARGE_UPLOADS), tables)
    app.add_url_rule("/", "page", _make_document_view(page.encode(), "text/html"))
    course = encode_course(lessons_directory, tables, Grader(tables).validate_checks)
    app.add_url_rule("/lessons.json", "lessons", _make_document_view(course, "application/json"))
    app.add_url_rule("/healthz", "health", lambda: {"status": "ok"})
    app.add_url_rule("/api/<name>", "api", handle_api_request, methods=["GET", "POST"])
    app.add_url_rule("/<any(static, plotly):directory>/<path:path>", view_func=_send_asset)
    app.add_url_rule("/data/<path:path>", "table", partial(_send_table, tables))
    app.register_error_handler(HTTPException, _handle_http_error)
    app.after_request(_add_headers)
    return app


def get_router(app: Flask) -> Router:
    router: Router = app.extensions["router"]
    return router


def _describe_model(model: ProvidedModel) -> ProvidedModelConfig:
    defaults = describe_settings(model) | {"controls": "axes", "panels": ",".join(list_panels(model))}
    return ProvidedModelConfig(model.name, model.has_training_rows, defaults)


def _make_document_view(content: bytes, mimetype: str) -> Callable[[], Response]:
    """A view of fixed content at an unversioned URL, which browsers therefore revalidate."""
    compressed, etag = gzip.compress(content), hashlib.sha256(content).hexdigest()[:16]

    def send_document() -> Response:
        response = _make_response(content, compressed, mimetype)
        response.headers["Cache-Control"] = "no-cache"
        response.set_etag(etag, weak=True)
        response.make_conditional(request)
        return response

    return send_document


def _handle_api_request(
    router: Router | Dispatcher, upload_slots: threading.Semaphore, tables: PublishedTables, name: str
) -> Response:
    query, start = request.args.to_dict(), time.perf_counter()
    site_hash, page_hash = compute_site_hash(tables), query.pop("release", None)
    is_versioned = page_hash == site_hash
    if page_hash and not is_versioned and query.get("dataset") in tables:
        # The page would mix the old table's points and cached responses with the new table's.
        abort(400, "This site's tables have been updated. Reload the page.")
    # Equal settings give equal responses. A user's own data needs a POST, which is never cached.
    is_cacheable = request.method != "POST"
    etag = site_hash + hashlib.sha256(request.full_path.encode()).hexdigest()[:16]
    if is_cacheable and request.if_none_match.contains_weak(etag):
        status, body = 304, b""
    else:
        dispatch = partial(router.dispatch, name, query)
        if isinstance(router, Router):
            dispatch = partial(dispatch, is_cancelled=make_cancellation_check(request.environ))
        status, body = dispatch() if is_cacheable else _dispatch_post(dispatch, upload_slots)
    duration_ms = 1000 * (time.perf_counter() - start)

    response = _make_response(body, gzip.compress(body, 1) if len(body) > _MIN_GZIP_BYTES else None, "application/json")
    response.status_code = status
    response.headers["Cache-Control"] = "no-store"
    # It includes the wait in a queue. The page overlaps its requests only while this is short.
    response.headers["Server-Timing"] = f"total;dur={duration_ms:.1f}"
    if is_cacheable and status in (200, 304):
        response.headers["Cache-Control"] = _IMMUTABLE if is_versioned else "public, no-cache"
        response.set_etag(etag, weak=True)
    if status == 503:
        response.headers["Retry-After"] = "1"
    return response


def _dispatch_post(dispatch: Callable[[bytes, str], Reply], upload_slots: threading.Semaphore) -> Reply:
    is_large = (request.content_length or 0) > _LARGE_UPLOAD_BYTES or "Transfer-Encoding" in request.headers
    if is_large and not upload_slots.acquire(blocking=False):
        return make_error_reply(503, "The server is busy with other uploads.")
    try:
        content = request.get_data()
        if len(content) > MAX_BYTES:
            abort(413)
        return dispatch(content, request.headers.get("X-Data-Key", ""))
    finally:
        if is_large:
            upload_slots.release()


def _send_asset(directory: str, path: str) -> Response:
    url = f"{directory}/{path}"
    content = read_plotly() if url == get_plotly_url() else build_assets().get(url) or abort(404)
    response = _make_response(content, _compress_asset(content), _MIME_TYPES[Path(path).suffix])
    response.headers["Cache-Control"] = _IMMUTABLE
    return response


def _send_table(tables: PublishedTables, path: str) -> Response:
    table = next((table for table in tables.values() if table.path == f"data/{path}"), None) or abort(404)
    headers = {"Cache-Control": _IMMUTABLE, "Content-Disposition": "attachment"}
    return Response(table.content, mimetype="application/octet-stream", headers=headers)


@cache
def _compress_asset(content: bytes) -> bytes:
    return gzip.compress(content, 6)


def _make_response(content: bytes, compressed: bytes | None, mimetype: str) -> Response:
    response = Response(content, mimetype=mimetype, headers={"Vary": "Accept-Encoding"})
    if compressed and request.accept_encodings["gzip"]:
        response.set_data(compressed)
        response.headers["Content-Encoding"] = "gzip"
    return response


def _handle_http_error(error: HTTPException) -> Response:
    too_large = f"The file is larger than the limit of {MAX_BYTES // MEGABYTE} MB."
    status, body = make_error_reply(error.code or 500, too_large if error.code == 413 else str(error.description))
    return Response(body, status, mimetype="application/json")


def _add_headers(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    # A policy cannot name an IPv6 address. Behind a TLS proxy, an http: source matches https: too.
    is_nameable = re.fullmatch(r"[A-Za-z0-9.-]+(:\d+)?", request.host)
    origin = f"{request.scheme}://{request.host}" if is_nameable else ""
    response.headers["Content-Security-Policy"] = make_security_policy(origin)
    # A sandboxed frame has an opaque origin. There are no cookies or accounts for this to expose.
    response.headers["Access-Control-Allow-Origin"] = "*"
    response.headers["Access-Control-Expose-Headers"] = "Retry-After, Server-Timing"
    if request.method == "OPTIONS":
        response.headers["Access-Control-Allow-Headers"] = "X-Data-Key, Content-Type"
        response.headers["Access-Control-Max-Age"] = "7200"
    return response
