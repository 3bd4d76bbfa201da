"""What the server takes on, and how it says no."""

MOST_BYTES = 32_000_000
MOST_CHARACTERS = 1_000_000
MOST_DEPTH = 100
MOST_UPLOADS = 20
MOST_PASSAGES = 100


class Refusal(Exception):
    """Ends a request with this HTTP status. The message is one line, and is shown to the client."""

    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, headers
