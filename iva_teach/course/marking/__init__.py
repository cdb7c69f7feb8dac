"""From handed-in files to a sheet of marks.

`handed_in` reads the files, `roster` finds whose they are, `lesson` finds which lesson each is, `attempt`
marks one copy, and `marksheet` writes the rows.
"""
