"""Builds the C++ kernel. Everything else is in pyproject.toml."""

from glob import glob

from setuptools import Extension, setup

kernel = Extension(
    "nonet.native._classic9",
    sources=sorted(glob("src/nonet/native/classic9/*.cpp")),
    depends=sorted(glob("src/nonet/native/classic9/*.h")),
    extra_compile_args=["-std=c++17", "-O3", "-g0", "-fvisibility=hidden", "-pthread"],
    extra_link_args=["-pthread"],
    py_limited_api=True,
    optional=True,  # Without a compiler nonet still installs, and does without `native`.
)

setup(ext_modules=[kernel], options={"bdist_wheel": {"py_limited_api": "cp311"}})
