"""How a move on a grid is told, and what must have happened for each telling to be true."""

from tests.book.sweep.oracle import STEPS, aimed_at


def went(move, way):
    return move.next_state == aimed_at(move.state, way)


def blocked(seen):
    """Whether the move that was chosen would have stayed put, had it not slipped."""
    move = seen["move"]
    return aimed_at(move.state, move.action) not in seen["q"].rows


def told(sentence, also=lambda seen: True, slips=True, bumps=True):
    """The claims of a sentence in which MOVE stands for what a move did."""
    ways = {"went {move.action}": lambda s: went(s["move"], s["move"].action)}
    stayed = {"tried {move.action} and bumped into something": blocked}
    if slips:
        stayed["tried {move.action} but slipped, and bumped into something"] = lambda s: (
            not blocked(s)
        )
        ways[f"tried {{move.action}} but slipped, and went ({'|'.join(STEPS)})"] = slipped
    for words, condition in stayed.items() if bumps else ():
        ways[words] = lambda s, c=condition: s["move"].state == s["move"].next_state and c(s)
    return {
        sentence.replace("MOVE", words): lambda s, c=condition: c(s) and also(s)
        for words, condition in ways.items()
    }


def slipped(seen):
    way = seen.frame.status.partition("and went ")[2].split()[0].rstrip(".,")
    return way != seen["move"].action and went(seen["move"], way)
