import pytest

from nonet.native import symmetries


@pytest.fixture(params=["C++", "Python"])
def either_way(request, monkeypatch):
    if request.param == "Python":
        monkeypatch.setattr(symmetries, "IS_BUILT", False)
    elif not symmetries.IS_BUILT:
        pytest.skip("the C++ was not built")
