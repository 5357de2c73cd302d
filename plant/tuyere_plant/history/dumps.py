def is_dump(furnace, path):
    return False


def read_dump(furnace, path, notes): ...
