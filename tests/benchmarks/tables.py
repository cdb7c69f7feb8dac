"""Markdown tables for docs/performance.md."""


def table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells) + " |")
    print(flush=True)
