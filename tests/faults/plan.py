"""Choosing the moments to kill at, from the work that the undisturbed war took."""

import math
from collections import Counter
from random import Random

REQUEST_WEIGHT = 0.3  # against a job, since a war has many more requests
AT_MESSAGE = -1  # when the work has been committed, and is about to send a job's message
AT_END = 10**9  # when it is done, and has not yet answered


def kills_planned(work, kills, seed):
    """`work` lists each job and writing request as its label and its number of SQL statements.

    Longer work is likelier to be chosen, and some is chosen twice, so that its retry dies too.
    """
    chance, seen, tickets = Random(seed), Counter(), []
    for place, (label, length) in enumerate(work):
        seen[label] += 1
        weight = math.log(1 + length) * (REQUEST_WEIGHT if label.startswith("api:") else 1)
        for _ in range(2 if place < 0.85 * len(work) else 1):
            moments = [chance.randint(1, length), AT_MESSAGE, AT_END]
            kill = {"place": place, "label": label, "ordinal": seen[label]}
            kill |= {"at": chance.choices(moments, [7, 2, 1])[0], "roll": chance.random()}
            tickets.append((chance.random() ** (1 / weight), kill))
    chosen = sorted(tickets, key=lambda ticket: -ticket[0])[:kills]
    return sorted((kill for _, kill in chosen), key=lambda kill: kill["place"])
