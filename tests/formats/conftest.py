import io

import pytest

from nonet.formats import Block, Failure, records


def outcomes_of(content, **options):
    data = content.encode() if isinstance(content, str) else content
    found = []
    for item in records(io.BytesIO(data), **options):
        if isinstance(item, Failure):
            found.append(str(item.error))
        else:
            found += [str(record.board) for record in (item.records() if isinstance(item, Block) else [item])]
    return found


@pytest.fixture(scope="session")
def outcomes():
    """Each puzzle of a file as one line, or the message for it. The fast path must not change them."""

    def read(content, **options):
        found = outcomes_of(content, **options)
        assert outcomes_of(content, blocks=True, **options) == found
        return found

    return read
