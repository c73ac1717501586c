"""The random parts of a page or an answer, in which any short word or number turns up at last."""

import re

CSRF_TOKEN_OR_HASH = r"\b[A-Za-z0-9]{64}\b"
UUID = r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"
MICROSECONDS = r"(?<=:\d\d)\.\d{6}"
NOISE = re.compile(f"{CSRF_TOKEN_OR_HASH}|{UUID}|{MICROSECONDS}")


def without_noise(text):
    return NOISE.sub("…", text)
