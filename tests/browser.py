"""Drive lessons in JupyterLab through Chromium.

    python tests/browser.py OUT notebooks/04_*.ipynb [--dark]

runs each notebook, moves every control to both ends, prints the faults and each widget's time from a key
press to its new picture, and leaves screenshots in OUT.
"""

import os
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
from pathlib import Path

from playwright.sync_api import sync_playwright

NOTEBOOK = "jupyterapp.shell.currentWidget"
IDLE = f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'"
ERRORS = '[data-mime-type="application/vnd.jupyter.stderr"], [data-mime-type="application/vnd.jupyter.error"]'
#: Text that should have become a formula or bold type and did not, outside code.
RAW_LATEX = r"""root => {
    const copy = root.cloneNode(true);
    copy.querySelectorAll('mjx-container, pre, code, script, style').forEach(node => node.remove());
    const raw = copy.textContent.match(/.{0,30}(\$|\\[a-zA-Z(\[]|\*\*).{0,30}/g) || [];
    const broken = root.querySelectorAll('mjx-merror, [data-mjx-error], mjx-mtext[style*="red"]');
    return [...raw, ...[...broken].map(node => node.dataset.mjxError || 'an unknown command')];
}"""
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
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as reply:
                return reply.read()
        except OSError:
            time.sleep(0.2)
    raise TimeoutError("JupyterLab did not start")


@contextmanager
def jupyterlab(folder, dark=False):
    """Serve `folder` on this computer, and yield a function from a notebook's name to its address."""
    port, token = free_port(), secrets.token_hex()
    with tempfile.TemporaryDirectory() as settings:
        for plugin, text in {
            "notebook-extension/tracker": '{"windowingMode": "none"}',
            "apputils-extension/notification": '{"fetchNews": "false", "checkForUpdates": false}',
            "apputils-extension/themes": f'{{"theme": "JupyterLab {"Dark" if dark else "Light"}"}}',
        }.items():
            path = Path(settings, "@jupyterlab", plugin + ".jupyterlab-settings")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        options = [
            *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
            *(f"--IdentityProvider.token={token}", "--LabApp.expose_app_in_browser=True"),
            *(f"--LabApp.user_settings_dir={settings}", f"--LabApp.workspaces_dir={settings}/workspaces"),
            *("--LabApp.extension_manager=readonly", "--LabApp.news_url=None"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
        try:
            wait_for_server(f"http://127.0.0.1:{port}/api", server)
            yield lambda name: f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}&reset"
        finally:
            server.terminate()
            server.wait()


def settle(page):
    """Wait until the kernel has dealt with all that was sent to it."""
    page.wait_for_timeout(150)
    kernel = f"{NOTEBOOK}.sessionContext.session.kernel"
    page.evaluate(f"{kernel}.requestExecute({{code: '', silent: true}}).done.then(() => 0)")
    before = None  # widgets run in a thread of their own, so also wait for the pictures to rest
    while before != (before := page.evaluate("[...document.images].map(image => image.src.length)")):
        page.wait_for_timeout(300)


def run_lesson(browser, address):
    """Open a notebook and run all its cells. Returns the page and the list that collects kernel errors."""
    page, errors = browser.new_page(viewport={"width": 1150, "height": 1400}), []
    page.set_default_timeout(240_000)

    def note(frame):  # an error in a widget's callback reaches no cell, so listen to the kernel itself
        text = frame if isinstance(frame, str) else frame.decode("utf-8", "replace")
        greeting = "No such comm" in text  # JupyterLab asks for widgets before any are imported
        if ('"msg_type": "error"' in text or '"name": "stderr"' in text) and not greeting:
            errors.append(text[-600:])

    page.on("websocket", lambda connection: connection.on("framereceived", note))
    page.goto(address)
    page.wait_for_function(f"() => window.jupyterapp && {IDLE}")
    page.evaluate("jupyterapp.shell.collapseLeft()")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)")
    settle(page)
    page.wait_for_timeout(1000)
    return page, errors


def close_lesson(page):
    page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
    page.close()


def text_faults(page):
    faults = []
    for cell in page.locator(".jp-MarkdownCell .jp-RenderedMarkdown").all():
        cell.scroll_into_view_if_needed()
        if cell.evaluate(RAW_LATEX):
            page.wait_for_timeout(1500)  # MathJax may still be at work
            faults += [f"unrendered: {text}" for text in cell.evaluate(RAW_LATEX)]
    faults += [f"error: {text[-300:]}" for text in page.locator(ERRORS).all_inner_texts()]
    images = page.locator(".jp-OutputArea img").all()
    return faults + ["a picture has no alt text" for image in images if not image.get_attribute("alt")]


def press(page, button):
    button.click()
    settle(page)
    page.locator(".iva-explorer progress").wait_for(state="detached")


def move_to(page, handle, end):
    """Drag a slider's handle past its left (0) or right (1) end."""
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + (300 if end else -300), y)
    page.mouse.up()
    settle(page)


def key_times(page, box, handle):
    """Milliseconds from a key press to the new picture, for a slider that stands at its right end."""
    times = []
    handle.focus()
    for key in ("ArrowLeft", "ArrowRight") * 2 + ("ArrowLeft",):
        box.evaluate(TIME_NEXT_PICTURE)
        page.keyboard.press(key)
        times.append(page.evaluate("window.answered"))
        settle(page)
    return [ms for ms in times if ms is not None]


def work_widgets(page, shots=None, timed=False):
    """Move each control to both ends. Returns the faults and, if `timed`, each control's median time."""
    faults, times = [], {}
    for number, box in enumerate(page.locator(".iva-explorer").all(), start=1):
        run = box.locator("button").filter(has_not_text="Listen")
        for index, control in enumerate(box.locator(".widget-slider").all(), start=1):
            name = f"widget {number}, {control.locator('.widget-label').inner_text()}"
            handle, pictures = control.locator(".noUi-handle"), []
            handle.scroll_into_view_if_needed()
            home = handle.bounding_box()["x"]
            for end in (0, 1):
                move_to(page, handle, end)
                if run.count():
                    press(page, run)
                pictures.append(box.locator("img").get_attribute("src"))
                if shots:
                    box.screenshot(path=f"{shots}-widget{number}-control{index}-{('low', 'high')[end]}.png")
            if pictures[0] == pictures[1]:
                faults.append(f"{name}: the same picture at both ends")
            if timed and not run.count() and (measured := key_times(page, box, handle)):
                times[name] = statistics.median(measured)
            handle.hover()  # put it back, so that each control is tried with the others at their defaults
            at = handle.bounding_box()
            page.mouse.down()
            page.mouse.move(home + at["width"] / 2, at["y"] + at["height"] / 2)
            page.mouse.up()
            settle(page)
        if (listen := box.locator("button", has_text="Listen")).count():
            press(page, listen)
            box.locator("audio").first.wait_for(timeout=20_000)
    return faults, times


def photograph(page, stem):
    """The whole notebook, a screenful to a file."""
    panel, number = page.locator(".jp-NotebookPanel:visible .jp-WindowedPanel-outer"), 0
    while (top := 1200 * number) < panel.evaluate("node => node.scrollHeight - 100"):
        panel.evaluate(f"node => node.scrollTop = {top}")
        page.wait_for_timeout(250)
        number += 1
        panel.screenshot(path=f"{stem}-page{number:02}.png")


def main(out, *arguments):
    notebooks = [Path(argument) for argument in arguments if argument != "--dark"]
    Path(out).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for notebook in notebooks:
            shutil.copy(notebook, folder)
        with jupyterlab(folder, dark="--dark" in arguments) as address:
            for notebook in notebooks:
                page, errors = run_lesson(browser, address(notebook.name))
                faults = text_faults(page)
                photograph(page, Path(out, notebook.name[:2]))
                widget_faults, times = work_widgets(page, Path(out, notebook.name[:2]), timed=True)
                lines = faults + widget_faults + errors + [f"{k}: {ms:.0f} ms" for k, ms in times.items()]
                print(notebook.name, *lines, sep="\n  ", flush=True)
                close_lesson(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
