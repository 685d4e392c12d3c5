"""Builds the C++ parts. Everything else is in pyproject.toml."""

import os
import sysconfig
from glob import glob

from setuptools import Extension, setup

# Without a compiler nonet still installs. CI sets this, so that a failed build or a warning stops it.
IS_STRICT = bool(os.environ.get("NONET_STRICT_BUILD"))
WARNINGS = ["-Wall", "-Wextra", "-Werror"] if IS_STRICT else []
# Free-threaded Pythons lack the limited API, with which one build serves every later version.
IS_LIMITED = not sysconfig.get_config_var("Py_GIL_DISABLED")


def extension(name: str) -> Extension:
    return Extension(
        f"nonet.native._{name}",
        sources=sorted(glob(f"src/nonet/native/{name}/*.cpp")),
        depends=sorted(glob("src/nonet/native/**/*.h", recursive=True)),
        extra_compile_args=["-std=c++17", "-O3", "-g0", "-fvisibility=hidden", "-pthread", *WARNINGS],
        extra_link_args=["-pthread"],
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if IS_LIMITED else [],
        py_limited_api=IS_LIMITED,
        optional=not IS_STRICT,
    )


setup(
    ext_modules=[extension(name) for name in ("classic9", "engine", "minlex", "rater")],
    options={
        "bdist_wheel": {"py_limited_api": IS_LIMITED and "cp311"},
        "build_ext": {"parallel": os.cpu_count()},
    },
)
