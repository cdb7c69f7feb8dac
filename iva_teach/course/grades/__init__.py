"""All that follows from a class's marks.

`results` claims and writes every output. The marks go to a `sheet`. `typed` reads back what a person gave
there, by its `keys`, and `reconciling` adds that to a later run. `gradebook` fills an export of one of the
`platforms`. `pages` are for students and for the lecturer, and `summary` is for the terminal.
"""
