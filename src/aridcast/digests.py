"""Short hashes that tell whether two pieces of work are the same."""

import hashlib
import json


def digest_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
