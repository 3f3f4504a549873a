from types import SimpleNamespace

cuda = SimpleNamespace(is_available=lambda: False)


def load(f, map_location=None):
    return f
