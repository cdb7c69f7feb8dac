"""A student's progress, as text for a terminal."""

import re
from collections import Counter
from textwrap import fill, shorten

from .standing import Progress, Standing, State

WIDTH, TITLE_WIDTH = 79, 52
WORDS = {
    State.DONE: "done",
    State.PASSES_WHAT_IS_SHOWN: "passed, as far as shown",
    State.WRONG: "wrong",
    State.UNKNOWN: "not known",
    State.UNTRIED: "untried",
}
PASSED = (State.DONE, State.PASSES_WHAT_IS_SHOWN)
HIDDEN = "(✓) passes the tests that you can see. Marking may run hidden ones too."


def _score(standings: list[Standing]) -> str:
    return f"{sum(each.state in PASSED for each in standings)}/{len(standings)}"


def _rows(progress: Progress) -> list[str]:
    titles = [title for lessons in progress.parts.values() for title in lessons]
    width = min(max(map(len, titles)), TITLE_WIDTH)
    blocks = []
    for part, lessons in progress.parts.items():
        every = [each for standings in lessons.values() for each in standings]
        lines = [f"{part:{width + 2}}  {_score(every):>5}"] if part else []
        for title, standings in lessons.items():
            signs = " ".join(each.state.value for each in standings)
            name = re.sub(r"^(\w{2,3}) · ", lambda found: f"{found[1]:5}", title)
            if len(name) > width:
                name = f"{name[: width - 1]}…"
            lines.append(f"  {name:{width}}  {_score(standings):>5}  {signs}")
        blocks.append("\n".join(lines))
    return blocks


def _reasons(standings: list[Standing]) -> str:
    lines = []
    for each in standings:
        if each.why:
            start = f"{each.state.value} {each.name}  "
            why = re.sub(r"\(\d+\.py, ", "(", each.why)  # IPython's name for a cell
            why = shorten(why, 220, placeholder=" …")
            lines.append(fill(why, WIDTH, initial_indent=start, subsequent_indent=" " * len(start)))
    return "\n".join(lines)


def _next_step(progress: Progress, standings: list[Standing]) -> str:
    waiting = next((each for each in standings if each.state in (State.WRONG, State.UNTRIED)), None)
    if waiting:
        folder = f'"{progress.folder}"' if " " in str(progress.folder) else progress.folder
        verb = "mend" if waiting.state is State.WRONG else "try"
        return (
            f"Next: {verb} exercise {waiting.name}, in {waiting.path.name}.\n"
            f"Open it with `iva-teach lab {folder}`. Only saved work counts here."
        )
    if progress.faults or any(each.state is not State.DONE for each in standings):
        return "Nothing that could be checked is wrong or untried."
    return "Every exercise is done."


def progress_table(progress: Progress) -> str:
    standings = [each for lessons in progress.parts.values() for row in lessons.values() for each in row]
    if not standings:
        raise ValueError(" ".join([f"No exercise was found in {progress.folder}.", *progress.faults]))
    counts = Counter(each.state for each in standings)
    always = (State.DONE, State.WRONG, State.UNTRIED)
    key = "   ".join(f"{s.value} {counts[s]} {WORDS[s]}" for s in State if counts[s] or s in always)
    if counts[State.PASSES_WHAT_IS_SHOWN]:
        key += f"\n{HIDDEN}"
    notes = "\n".join(progress.faults)
    return "\n\n".join(
        filter(None, [*_rows(progress), key, _reasons(standings), notes, _next_step(progress, standings)])
    )
