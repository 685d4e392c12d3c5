"""All the C++, and the only package that imports it. Everything here has a way to do without."""
