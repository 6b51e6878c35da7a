"""Short hashes that tell whether two pieces of work are the same."""

import functools
import hashlib
import json
from pathlib import Path


def digest_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


@functools.cache
def source_digest() -> str:
    """Of aridcast's source as it is, committed or not."""
    return digest_of(
        [path.read_text("utf-8") for path in sorted(Path(__file__).parent.rglob("*.py"))]
    )
