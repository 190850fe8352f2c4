"""The errors that users meet. Each message names the offending value and the next step."""


class KgError(Exception):
    """Base class. The command line prints `code: message` and exits non-zero, with no traceback."""

    code = "KG000"


class InputError(KgError):
    """A file, text, name or option that cannot be used as given."""

    code = "KG001"


class LimitError(InputError):
    """Input past a documented limit."""

    code = "KG002"


class DownloadError(KgError):
    """Data or the server could not be fetched, or failed its checksum."""

    code = "KG003"


class ServerError(KgError):
    """Neo4j did not start, cannot be reached, or refused the password."""

    code = "KG004"


class StoreError(KgError):
    """The store cannot be used or changed safely: too new, locked, full, or work would be lost."""

    code = "KG005"


class QueryError(KgError):
    """Neo4j rejected a user's query."""

    code = "KG006"


class SnapshotError(KgError):
    """A snapshot is missing, damaged, or lacks what was asked of it."""

    code = "KG007"


class CrawlError(KgError):
    """A crawl did not finish."""

    code = "KG008"
