"""What the page's Web Worker calls instead of a server. Runs under Pyodide."""

from urllib.parse import parse_qsl

from forest.api.dispatcher import Dispatcher, make_error_reply
from forest.data.published import PublishedTable


class Bridge:
    def __init__(self) -> None:
        self._dispatcher = Dispatcher()

    def add_table(self, name: str, file_name: str, content: memoryview | bytes) -> None:
        """The worker fetches a published table only when a request names it."""
        self._dispatcher.tables[name] = PublishedTable.from_content(file_name, bytes(content))

    def handle_request(
        self, endpoint: str, query: str, key: str = "", content: memoryview | bytes = b""
    ) -> tuple[int, str]:
        """Return (status, JSON body). With status 424, the body names a package to install before retrying."""
        try:
            status, body = self._dispatcher.dispatch(
                endpoint, dict(parse_qsl(query, keep_blank_values=True)), bytes(content), key
            )
        except ModuleNotFoundError as error:
            return 424, str(error.name)
        except MemoryError:
            message = "The browser has too little memory for that. Lower trees, depth or rows."
            status, body = make_error_reply(400, message)
        return status, body.decode()
