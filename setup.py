"""Builds the C++ parts. Everything else is in pyproject.toml."""

import os
from glob import glob

from setuptools import Extension, setup

# Without a compiler nonet still installs. CI sets this, so that a failed build or a warning stops it.
IS_STRICT = bool(os.environ.get("NONET_STRICT_BUILD"))
WARNINGS = ["-Wall", "-Wextra", "-Werror"] if IS_STRICT else []


def extension(name: str) -> Extension:
    return Extension(
        f"nonet.native._{name}",
        sources=sorted(glob(f"src/nonet/native/{name}/*.cpp")),
        depends=sorted(glob("src/nonet/native/**/*.h", recursive=True)),
        extra_compile_args=["-std=c++17", "-O3", "-g0", "-fvisibility=hidden", "-pthread", *WARNINGS],
        extra_link_args=["-pthread"],
        py_limited_api=True,
        optional=not IS_STRICT,
    )


setup(
    ext_modules=[extension(name) for name in ("classic9", "engine", "minlex", "rater")],
    options={"bdist_wheel": {"py_limited_api": "cp311"}, "build_ext": {"parallel": os.cpu_count()}},
)
