"""How a service says no."""


class RefusedError(Exception):
    """A request that was understood and turned down, having changed nothing.

    `code` is stable, for programs. `message` is a sentence for a person: the cause, and what to
    do instead. `field` names the input at fault, if one is. `status` is what the API answers.
    """

    def __init__(
        self, code: str, message: str, field: str | None = None, *, status: int = 400
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.field = field
        self.status = status
