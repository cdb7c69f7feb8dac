"""The commands for students and lecturers. Each imports what it needs when it runs, to start quickly."""

import typer

app = typer.Typer()
