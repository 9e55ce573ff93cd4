"""Semi-Markov models by brute force."""


def segmentations(length, longest, states):
    if length == 0:
        yield ()
    for duration in range(1, min(longest, length) + 1):
        for rest in segmentations(length - duration, longest, states):
            yield from (((state, duration), *rest) for state in range(states))


def path_score(template, initial, transition, emit):
    """``emit(start, duration, state)`` scores one segment."""
    total, start, previous = 0, 0, None
    for state, duration in template:
        entering = initial[state] if previous is None else transition[previous, state]
        total = total + entering + emit(start, duration, state)
        start, previous = start + duration, state
    return total
