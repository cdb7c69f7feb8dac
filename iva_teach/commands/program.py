"""The program: its list of commands, and how it reports a fault."""

import sys
import warnings
from typing import Any

import typer

from . import edition, mark, printing, publishing, quiz, replicate, separate

app = typer.Typer(
    help="Learn, teach and run independent vector analysis.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(separate.separate)
app.command()(replicate.replicate)
app.command(context_settings={"ignore_unknown_options": True})(edition.lab)
app.command()(edition.init)
app.command()(edition.progress)
app.command()(mark.mark)
app.command()(publishing.slides)
app.command()(publishing.figures)
app.command()(publishing.site)
app.command()(quiz.quiz)
app.command()(printing.notes)
app.command()(printing.sheet)
app.command()(printing.exam)


def _usage_fault(error: Any) -> str:
    """Typer's message, with the valid options after an unknown one."""
    if not hasattr(error, "possibilities"):
        return str(error.format_message())
    valid = [name for option in error.ctx.command.params for name in option.opts if name.startswith("-")]
    return f"There is no option {error.option_name}. The options are {', '.join(valid)}."


def main() -> None:
    """Run the command. A fault in the input ends it with one line and no traceback."""
    warnings.formatwarning = lambda message, *_: f"iva-teach: {message}\n"  # type: ignore[assignment]
    # jsonschema would spend seconds importing this optional checker of IRIs, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]  # not every console has γ
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], standalone_mode=False))
    except KeyboardInterrupt:  # outside a command. Within one, typer gives the same status
        sys.exit(130)
    except typer.TyperException as error:
        fault = _usage_fault(error)
    except MemoryError:
        fault = "This computer ran out of memory. Cut the audio into parts, or lower its sample rate."
    except (ValueError, OSError) as error:
        fault = str(error)
    sys.exit(f"iva-teach: {' '.join(fault.splitlines())}")
