"""`python -m iva_teach.commands`, which is `iva-teach`."""

from . import main

main()
