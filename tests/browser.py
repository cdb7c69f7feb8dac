"""Drive lessons in JupyterLab through Chromium.

    python tests/browser.py OUT notebooks/04_*.ipynb [--dark] [--pages]

runs each notebook, moves every control to both ends, prints the faults and each widget's time from a key
press to its new picture, and leaves screenshots in OUT. With --pages it leaves the controls alone.
"""

import os
import re
import secrets
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from functools import partial
from itertools import zip_longest
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from iva_teach.course.lessons import lesson_number

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
JUPYTERLAB = (sys.executable, "-m", "jupyterlab", "--allow-root")
NOTEBOOK = "jupyterapp.shell.currentWidget"
IDLE = f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'"
ERRORS = '[data-mime-type="application/vnd.jupyter.stderr"], [data-mime-type="application/vnd.jupyter.error"]'
#: Text that should have become a formula or bold type and did not, outside code.
RAW_LATEX = r"""root => {
    const copy = root.cloneNode(true);
    const literal = 'mjx-container, pre, code, .sig, .field-list strong, .iva-caption, script, style';
    copy.querySelectorAll(literal).forEach(node => node.remove());
    const raw = copy.textContent.match(/.{0,30}(\$|\\[a-zA-Z(\[]|\*\*).{0,30}/g) || [];
    const broken = root.querySelectorAll(
        'mjx-merror, [data-mjx-error], mjx-mtext[style*="red"], [data-mml-node="mtext"][fill="red"]');
    return [...raw, ...[...broken].map(node => node.dataset.mjxError || 'an unknown command')];
}"""
CUT_LINES = """boxes => boxes.flatMap(box => [...box.querySelectorAll('.iva-formula')].flatMap((formula, n) =>
    formula.scrollWidth > formula.clientWidth + 2 ? [`line ${n + 1} of ${box.ariaLabel}`] : []))"""
#: Widgets run in a subshell, whose work the kernel's status does not show. So follow each request to its end.
FOLLOW_REQUESTS = """kernel => {
    window.unanswered = new Set();
    window.lastMessage = performance.now();
    kernel.anyMessage.connect((_, {msg, direction}) => {
        if (direction === 'send' && ['comm_msg', 'execute_request'].includes(msg.header.msg_type))
            unanswered.add(msg.header.msg_id);
        else if (msg.content.execution_state === 'idle') unanswered.delete(msg.parent_header.msg_id);
        lastMessage = performance.now();
    });
}"""
WIDGETS_SHOWN = f"""() => {NOTEBOOK}.content.widgets.every(cell =>
    (cell.model.outputs?.toJSON() ?? []).every((output, index) =>
        !output.data?.['application/vnd.jupyter.widget-view+json'] ||
        cell.outputArea.widgets[index]?.node.querySelector('.jupyter-widgets')))"""
TIME_NEXT_PICTURE = """box => {
    window.answered = new Promise(resolve => {
        let pressed;
        document.addEventListener('keydown', event => pressed = event.timeStamp, {capture: true, once: true});
        const old = box.querySelector('img').src, giveUp = performance.now() + 5000;
        const watch = () => {
            const image = box.querySelector('img');
            if (image.src !== old && image.complete) resolve(performance.now() - pressed);
            else if (performance.now() > giveUp) resolve(null);
            else requestAnimationFrame(watch);
        };
        watch();
    });
}"""


@contextmanager
def chromium():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        yield browser
        browser.close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_server(url, server):
    for _ in range(600):
        assert server.poll() is None, "JupyterLab stopped"
        try:
            with DIRECT.open(url) as reply:
                return reply.read()
        except OSError:
            time.sleep(0.2)
    raise TimeoutError("JupyterLab did not start")


@contextmanager
def jupyterlab(folder, dark=False, command=JUPYTERLAB, windowed=False):
    """Serve `folder` on this computer, and yield a function from a notebook's name to its address.

    Every cell is drawn at once, unless it is `windowed`, as a student's is.
    """
    port, token = free_port(), secrets.token_hex()
    with tempfile.TemporaryDirectory() as settings:
        for plugin, text in {
            "notebook-extension/tracker": "{}" if windowed else '{"windowingMode": "none"}',
            "apputils-extension/notification": '{"fetchNews": "false", "checkForUpdates": false}',
            "apputils-extension/themes": f'{{"theme": "JupyterLab {"Dark" if dark else "Light"}"}}',
        }.items():
            path = Path(settings, "@jupyterlab", plugin + ".jupyterlab-settings")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        options = [
            *("--no-browser", "--ip=127.0.0.1", f"--port={port}"),
            *(f"--IdentityProvider.token={token}", "--LabApp.expose_app_in_browser=True"),
            *(f"--LabApp.user_settings_dir={settings}", f"--LabApp.workspaces_dir={settings}/workspaces"),
            *("--LabApp.extension_manager=readonly", "--LabApp.news_url=None"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        server = subprocess.Popen([*command, *options], cwd=folder, stderr=subprocess.DEVNULL)
        try:
            wait_for_server(f"http://127.0.0.1:{port}/api", server)
            yield lambda name: f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}&reset"
        finally:
            shutdown = urllib.request.Request(f"http://127.0.0.1:{port}/api/shutdown?token={token}", b"")
            try:  # on Windows, terminate() would stop the launcher alone
                DIRECT.open(shutdown, timeout=60).close()
                server.wait(60)
            except (OSError, subprocess.TimeoutExpired):
                server.kill()
                server.wait()


def settle(page):
    """Wait until the kernel has dealt with all that was sent to it, and the page has shown the result."""
    page.wait_for_function("() => unanswered.size === 0 && performance.now() - lastMessage > 120", polling=30)
    page.evaluate("new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))")


def act(page, action):
    """Do something that may send a message to the kernel, and wait for what follows."""
    action()
    page.evaluate("lastMessage = performance.now()")
    settle(page)


def open_lesson(browser, address, **options):
    """Open a notebook. Returns the page and the list that collects kernel errors."""
    page, errors = browser.new_page(**{"viewport": {"width": 1150, "height": 1400}, **options}), []
    page.set_default_timeout(240_000)

    def note(frame):  # an error in a widget's callback reaches no cell, so listen to the kernel itself
        text = frame if isinstance(frame, str) else frame.decode("utf-8", "replace")
        greeting = "No such comm" in text  # JupyterLab asks for widgets before any are imported
        if ('"msg_type": "error"' in text or '"name": "stderr"' in text) and not greeting:
            errors.append(text[max(text.rfind('"ename"'), text.rfind('"name"')) :][:600])

    page.on("websocket", lambda connection: connection.on("framereceived", note))
    page.goto(address)
    page.wait_for_function(f"() => window.jupyterapp && {IDLE}")
    page.evaluate("jupyterapp.shell.collapseLeft()")
    page.evaluate(f"({FOLLOW_REQUESTS})({NOTEBOOK}.sessionContext.session.kernel)")
    return page, errors


def run_command(page, name):
    act(page, lambda: page.evaluate("name => jupyterapp.commands.execute(name).then(() => 0)", name))


def save_by_keyboard(page):
    with page.expect_response(lambda reply: reply.request.method == "PUT" and "/contents/" in reply.url):
        page.keyboard.press("Control+s")


def run_all(page):
    run_command(page, "notebook:run-all-cells")
    page.wait_for_function(WIDGETS_SHOWN)
    settle(page)


def run_lesson(browser, address, **options):
    """`open_lesson`, and run all its cells."""
    page, errors = open_lesson(browser, address, **options)
    run_all(page)
    return page, errors


def close_lesson(page):
    page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
    page.close()


def text_faults(page):
    """TeX that was not set, errors, missing alt text, and lines that are cut. It unfolds the page."""
    faults, patience = [], 40
    unfold_all(page)
    for cell in page.locator(
        ".jp-RenderedMarkdown:visible, .jp-RenderedLatex:visible, .iva-derivation"
    ).all():
        cell.scroll_into_view_if_needed()
        while (raw := cell.evaluate(RAW_LATEX)) and patience:  # MathJax may still be at work
            page.wait_for_timeout(250)
            patience -= 1
        faults += [f"unrendered: {text}" for text in raw]
    faults += [f"error: {text[-300:]}" for text in page.locator(ERRORS).all_inner_texts()]
    faults += [f"too wide: {text}" for text in page.locator(".iva-derivation").evaluate_all(CUT_LINES)]
    images = page.locator(".jp-OutputArea img").all()
    return faults + ["a picture has no alt text" for image in images if not image.get_attribute("alt")]


def press(page, button):
    act(page, button.click)


def drag(page, handle, pixels):
    """Drag a slider's handle to the right by `pixels`, or to the left if they are negative."""
    handle.hover()  # which waits until the page has stopped moving
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + pixels, box["y"] + box["height"] / 2)
    act(page, page.mouse.up)


def positions(page, control):
    """Move a control to one end and then the other, yielding at each, and then put it back."""
    if (handle := control.locator(".noUi-handle")).count():
        home = handle.bounding_box()["x"]
        for pixels in (-300, 300):
            yield drag(page, handle, pixels)
        drag(page, handle, home - handle.bounding_box()["x"])
    elif (menu := control.locator("select")).count():
        home, last = menu.evaluate("node => [node.selectedIndex, node.length - 1]")
        for index in (0, last):
            yield act(page, partial(menu.select_option, index=index))
        act(page, partial(menu.select_option, index=home))
    else:
        for _ in range(2):
            yield act(page, control.locator("input").click)


def key_times(page, box, handle):
    """Milliseconds from a key press to the new picture, for a slider that stands at its right end."""
    times = []
    handle.focus()
    for key in ("ArrowLeft", "ArrowRight") * 2 + ("ArrowLeft",):
        box.evaluate(TIME_NEXT_PICTURE)
        page.keyboard.press(key)
        act(page, lambda: times.append(page.evaluate("window.answered")))
    return [ms for ms in times if ms is not None]


def height_over_a_small_screen(page, box):
    """By how many pixels a widget is taller than the notebook's window at 1280 × 720."""
    usual = page.viewport_size
    page.set_viewport_size({"width": 1280, "height": 720})
    page.wait_for_timeout(200)
    window = page.locator(".jp-NotebookPanel:visible .jp-WindowedPanel-outer")
    excess = box.bounding_box()["height"] - window.bounding_box()["height"]
    page.set_viewport_size(usual)
    page.wait_for_timeout(200)
    return excess


def work_widgets(page, shots=None, timed=False):
    """Move each control to both ends. Returns the faults and, if `timed`, each control's median time."""
    faults, times = [], {}
    for number, box in enumerate(page.locator(".iva-explorer").all(), start=1):
        run = box.locator("button:not(.widget-upload)").filter(
            has_not_text=re.compile("Listen|Next|Back|Reset")
        )
        controls = box.locator(".widget-slider, .widget-dropdown, .widget-checkbox")
        for index, control in enumerate(controls.all(), start=1):
            label = "".join(control.locator("label").all_inner_texts()).strip("\u200b\xa0 \n")
            name, pictures = f"widget {number}, {label}", []
            handle = control.locator(".noUi-handle")
            for end, _ in zip_longest(("low", "high"), positions(page, control)):
                if run.count():
                    press(page, run.first)
                pictures.append(box.locator("img").first.get_attribute("src"))
                if shots:
                    box.screenshot(path=f"{shots}-widget{number}-control{index}-{end}.png")
                keyed = timed and end == "high" and handle.count() and not run.count()
                if keyed and (measured := key_times(page, box, handle)):
                    times[name] = statistics.median(measured)
            if pictures[0] == pictures[1]:
                faults.append(f"{name}: the same picture at both ends")
        if (listen := box.locator("button", has_text="Listen")).count():
            press(page, listen)
            if not box.locator("audio").count():
                faults.append(f"widget {number}: Listen gives no player")
        if (excess := height_over_a_small_screen(page, box)) > 0:
            faults.append(f"widget {number}: {excess:.0f} px too tall for 1280 × 720")
    return faults, times


def lesson_faults(browser, address):
    """Everything that is wrong with a notebook, once it has been run and its controls worked."""
    page, errors = run_lesson(browser, address)
    try:
        faults = text_faults(page) + work_widgets(page)[0] + [f"kernel: {error}" for error in errors]
        if page.get_by_text("Predict.").count() and not page.locator(".iva-explorer").count():
            faults.append("a prediction, but no widget to try it on")
        return faults
    finally:
        close_lesson(page)


def unfold_all(page):
    """Open every derivation and hidden answer."""
    page.locator(".iva-derivation .iva-all").evaluate_all("buttons => buttons.forEach(b => b.click())")
    page.locator("details").evaluate_all("answers => answers.forEach(answer => answer.open = true)")


def unfold_by_keyboard_and_touch(page):
    """Work the derivation of `handouts.SMALL_LESSON`, wherever it is shown, and assert what is seen."""
    box = page.locator(".iva-derivation")
    shown, forward = box.locator(".iva-formula:visible"), box.get_by_role("button", name="Next line")
    expect(shown).to_have_count(1)
    expect(box.get_by_text("Multiply out.")).to_be_visible()
    expect(box.get_by_text("There are three terms.")).to_be_hidden()
    expect(box.get_by_text("Drop a term.")).to_be_hidden()
    box.get_by_role("button", name="Hint").press("Enter")
    expect(box.get_by_text("There are three terms.")).to_be_visible()
    expect(box.get_by_text("By the binomial theorem.")).to_be_hidden()
    forward.press("Space")
    expect(shown).to_have_count(2)
    expect(box.get_by_text("By the binomial theorem.")).to_be_visible()
    expect(box.get_by_text("Multiply out.")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(box.get_by_text("difference")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(shown).to_have_count(2)
    box.get_by_role("button", name="Back").tap()
    expect(shown).to_have_count(1)
    box.get_by_role("button", name="Show all").tap()
    expect(shown.locator("mjx-container")).to_have_count(3)
    box.get_by_role("button", name="Start again").tap()
    expect(shown).to_have_count(1)
    page.emulate_media(media="print")
    expect(shown).to_have_count(3)
    expect(forward).to_be_hidden()
    page.emulate_media(media="screen")


def photograph(page, stem):
    """The whole notebook, a screenful to a file."""
    panel, number = page.locator(".jp-NotebookPanel:visible .jp-WindowedPanel-outer"), 0
    while (top := 1200 * number) < panel.evaluate("node => node.scrollHeight - 100"):
        panel.evaluate(f"node => node.scrollTop = {top}")
        page.wait_for_timeout(250)
        number += 1
        panel.screenshot(path=f"{stem}-page{number:02}.png")


def main(out, *arguments):
    notebooks = [Path(argument) for argument in arguments if not argument.startswith("--")]
    Path(out).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for notebook in notebooks:
            shutil.copy(notebook, folder)
        with jupyterlab(folder, dark="--dark" in arguments) as address:
            for notebook in notebooks:
                page, errors = run_lesson(browser, address(notebook.name))
                faults = text_faults(page)
                photograph(page, Path(out, lesson_number(notebook)))
                widget_faults, times = (
                    ([], {})
                    if "--pages" in arguments
                    else work_widgets(page, Path(out, lesson_number(notebook)), timed=True)
                )
                lines = faults + widget_faults + errors + [f"{k}: {ms:.0f} ms" for k, ms in times.items()]
                print(notebook.name, *lines, sep="\n  ", flush=True)
                close_lesson(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
