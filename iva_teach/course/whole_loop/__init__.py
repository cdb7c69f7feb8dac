"""The check of exercise 10b.1, which takes a whole CGGMM-IVA and names the first equation that is wrong.

The program returns all its arrays, and is run for 0, 1, 2 and 3 iterations. Each array is then compared
with what its equation gives from the program's *own* other arrays, so a fault shows only where it is made.
Whether an equation was given the old or the new value of each input tells the order of the steps.
Sources meet only in (16), so each is judged apart, and may have an order of its own.

`running` collects the arrays, and `history` tries the `formulas` and their `slips` on them. `steps`, `rows`,
`order` and `costs` each look for one kind of fault, and `verdict` calls them in the order of the box.
`evidence` then finds the first entry that shows the fault.
"""

from .verdict import WholeLoop, first_fault

__all__ = ["WholeLoop", "first_fault"]
