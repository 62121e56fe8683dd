"""The one kind of error that users see."""


class WixkbError(Exception):
    """A problem the user can fix; shown as its message, without a traceback."""
