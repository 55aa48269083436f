def cheapest_path(start, transition, emission, observed):
    """Of equally cheap states it takes the first, as pmpp's example does."""
    costs = start + emission[observed[0]]
    pointers = []
    for symbol in observed[1:]:
        moves = costs[:, None] + transition
        pointers.append(moves.argmin(axis=0))
        costs = moves.min(axis=0) + emission[symbol]
    path = [costs.argmin()]
    for came_from in reversed(pointers):
        path.append(came_from[path[-1]])
    return path[::-1]


def expected(start, transition, emission, observed, states, symbols, steps, sequences):
    assert emission.shape == (symbols, states) and observed.shape == (sequences, steps)
    return {"paths": [cheapest_path(start, transition, emission, row) for row in observed]}
