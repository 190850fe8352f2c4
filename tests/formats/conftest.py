from tagging_support import tag  # noqa: F401
