"""From handed-in files to marks, in small steps that `marker` takes in turn.

`handed_in` reads the files, `roster` finds whose they are, and `lesson` which lesson each is. `restoring`
puts the checks back into a copy, `kernel` runs it, and `attempt` reads its `marks` from the outputs.
"""
