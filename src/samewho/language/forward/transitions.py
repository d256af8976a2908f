"""Greedy decoding of spaCy's two transition systems: arc-eager for the tree, BILUO for named entities.

In both, `features[token, slot]` is what a token adds to the hidden layer when it fills that slot of the state. Its last
row is for an empty slot, so that -1 means no token. `upper` is (hidden, classes), and `moves` has each class's move.
"""

import numpy as np
from numpy.typing import NDArray

from samewho.language.forward.compiled import Compiled, kernel

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

# The moves, by the numbers under which spaCy saves them.
SHIFT, REDUCE, LEFT, RIGHT, BREAK = range(5)
NEVER, BEGIN, IN, LAST, UNIT, OUT = range(6)


@Compiled
def _score(features: Floats, slots: Ints, upper: Floats, bias: Floats, hidden: Floats, scores: Floats) -> None:
    """The hidden layer has two maxout pieces, one in each half."""
    for unit in range(len(hidden)):
        hidden[unit] = 0
    for slot in range(len(slots)):
        added = features[slots[slot], slot]
        for unit in range(len(hidden)):
            hidden[unit] += added[unit]
    width = len(upper)
    for action in range(len(scores)):
        scores[action] = bias[action]
    for unit in range(0, width, 4):  # Four at a time, to load and store the scores less often.
        a = max(hidden[unit], hidden[width + unit])
        b = max(hidden[unit + 1], hidden[width + unit + 1])
        c = max(hidden[unit + 2], hidden[width + unit + 2])
        d = max(hidden[unit + 3], hidden[width + unit + 3])
        wa, wb, wc, wd = upper[unit], upper[unit + 1], upper[unit + 2], upper[unit + 3]
        for action in range(len(scores)):
            scores[action] += a * wa[action] + b * wb[action] + c * wc[action] + d * wd[action]


@kernel(3, 2, 1, 1, 1, 1, 1, 2, 1, 1, 1)
def arc_eager(
    features: Floats,
    upper: Floats,
    bias: Floats,
    moves: Ints,
    slots: Ints,
    hidden: Floats,
    scores: Floats,
    state: Ints,
    heads: Ints,
    arcs: Ints,
    opens: Flags,
) -> None:
    """Fills in each token's head and the class of the arc to it (-1 for a root), and marks where sentences open.

    `state` is scratch space of 8 rows, each three longer than the text and full of -1.
    """
    stack, buffer, last_left, last_right = state[0], state[1], state[2], state[3]
    elder, left_edge, unshifted, breaks = state[4], state[5], state[6], state[7]
    length = len(heads)
    for token in range(length):
        buffer[token], left_edge[token], heads[token], arcs[token] = length - 1 - token, token, -1, -1
    depth, waiting = 0, length
    while depth or waiting:
        # Looking below the bottom of either stack wraps round to the -1s at its end.
        top, front, second = stack[depth - 1], buffer[waiting - 1], buffer[waiting - 2]
        joinable = depth > 0 and waiting > 0 and breaks[front] < 0
        valid = int(depth == 0 or (joinable and waiting > 1 and unshifted[front] < 0)) << SHIFT
        valid |= int(depth > 0) << REDUCE | int(joinable) << LEFT | int(joinable) << RIGHT
        valid |= int(waiting > 1 and second == front + 1 and breaks[second] < 0) << BREAK
        best, move = -1, REDUCE
        if valid != 1 << REDUCE:
            slots[0], slots[1], slots[2], slots[3], slots[4] = front, second, top, stack[depth - 2], stack[depth - 3]
            slots[5], slots[6], slots[7] = last_left[front], last_left[top], last_right[top]
            _score(features, slots, upper, bias, hidden, scores)
            highest = np.float32(-np.inf)
            for action in range(len(moves)):
                if scores[action] > highest and valid >> moves[action] & 1:
                    best, highest = action, scores[action]
            move = moves[best]
        if move == BREAK:
            breaks[second] = 1
        elif move == LEFT:
            if heads[top] >= 0:  # The new arc replaces the one that put this token on the stack.
                last_right[heads[top]] = elder[top]
            heads[top], arcs[top], last_left[front], left_edge[front] = front, best, top, left_edge[top]
            unshifted[front] = -1
            depth -= 1
        elif move == REDUCE:
            depth -= 1
            if depth == 0:
                heads[top], opens[left_edge[top]] = top, True
            elif heads[top] < 0:
                buffer[waiting], unshifted[top] = top, 1
                waiting += 1
        else:
            if move == RIGHT:
                heads[front], arcs[front], elder[front], last_right[top] = top, best, last_right[top], front
            stack[depth] = front
            depth += 1
            waiting -= 1


@kernel(3, 2, 1, 1, 1, 1, 1, 1, 1, 1, 2)
def biluo(
    features: Floats,
    upper: Floats,
    bias: Floats,
    moves: Ints,
    slots: Ints,
    hidden: Floats,
    scores: Floats,
    labels: Ints,
    opens: Flags,
    blank: Flags,
    entities: Ints,
) -> int:
    """Writes (first token, token after the last, label) of each entity into `entities`, and returns how many."""
    count, start, label = 0, -1, -1
    for token in range(len(opens)):
        goes_on = token + 1 < len(opens) and not opens[token + 1]
        if start >= 0:
            valid = 1 << LAST | int(goes_on) << IN
        else:
            valid = 1 << OUT | int(not blank[token]) << UNIT | int(goes_on and not blank[token]) << BEGIN
        slots[0], slots[1], slots[2] = token, start, token - 1 if start >= 0 else -1
        _score(features, slots, upper, bias, hidden, scores)
        best, highest = -1, np.float32(-np.inf)
        for action in range(len(moves)):
            if scores[action] > highest and valid >> moves[action] & 1 and (start < 0 or labels[action] == label):
                best, highest = action, scores[action]
        move = moves[best]
        if move in (BEGIN, UNIT):
            start, label = token, labels[best]
        if move in (LAST, UNIT):
            entities[count, 0], entities[count, 1], entities[count, 2] = start, token + 1, label
            count += 1
            start = -1
    return count
