"""The same form in each toolkit: how to start it, and what it says it received.

    app = rig.form("gtk3")
    ...
    app.log.wait("change", "Name", "Ada")

| Names | Logged as |
|---|---|
| Name, Email, Password, Digits (drops all else) | `change` with the text, `enter` on Enter |
| Notes (multi-line); on the web Phone (rewrites itself as 123-456) and Rich (contenteditable) | `change` |
| Subscribe (check box), Small, Medium, Large (logged as Size), Country (France, Japan, Peru) | `change` |
| Volume (slider), Quantity (spin button): 0 to 100, at 1 | `change` |
| Tiny (10x10 px), Submit (turns "Not submitted" into "Submitted"), Far away (scrolled out), Disabled | `click` |
| Open dialog, which opens Confirm, with Reason, OK and Cancel | `click`, `change` |
| The menu Actions, with Archive and Duplicate | `click` |
| With `rows`: the list Rows (Row 1, Row 2, ...) and Remove first | `change` (a `click` on the web) |
| window | `press` with [x, y] for a mouse button in it, `closed` |
"""

import contextlib
import functools
import http.server
import json
import os
import shutil
import subprocess
import threading
import time
import urllib.parse
from dataclasses import dataclass
from pathlib import Path

from .log import Log

APPS = Path(__file__).parent.parent / "apps"
SYSTEM_PYTHON = "/usr/bin/python3"
NATIVE = ("gtk3", "gtk4", "qt5", "qt6")
BROWSERS = ("chromium", "firefox")
FORMS = NATIVE + BROWSERS

FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "browser.aboutwelcome.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "security.insecure_field_warning.contextual.enabled": False,
    "signon.rememberSignons": False,
    "termsofuse.bypassNotification": True,
    "toolkit.telemetry.enabled": False,
}
WRITER_APP_ID = "libreoffice-writer"
# Without these LibreOffice greets a new profile with a tip and two banners.
WRITER_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay"><value>false</value></prop><prop oor:name="FirstRun"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
</oor:items>"""


def python_app(name, *arguments):
    """The command for a script in tests/apps."""
    return [SYSTEM_PYTHON, "-B", str(APPS / f"{name}.py"), *map(str, arguments)]


@dataclass
class App:
    toolkit: str
    argv: list[str]
    app_id: str
    log: Log


def _firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@functools.cache
def installed(toolkit):
    if toolkit in NATIVE:
        gtk = f"import gi; gi.require_version('Gtk', '{toolkit[-1]}.0')"
        probe = gtk if toolkit.startswith("gtk") else f"import PyQt{toolkit[-1]}.QtWidgets"
        return subprocess.run([SYSTEM_PYTHON, "-c", probe], capture_output=True).returncode == 0
    return bool(_firefox() if toolkit == "firefox" else shutil.which(toolkit))


@contextlib.contextmanager
def _serving(log, page):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(page.read_bytes())

        def do_POST(self):
            with open(log.path, "ab") as file:
                file.write(self.rfile.read(int(self.headers["Content-Length"])))
            self.answer(b"")

        def answer(self, body):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def browser_argv(toolkit, profile, url, app_id, decorations=False):
    """A browser with a fresh profile, which can reach loopback only."""
    if toolkit == "firefox":
        profile.mkdir(parents=True)
        preferences = FIREFOX_PREFERENCES | {"browser.tabs.inTitlebar": int(decorations)}
        lines = [f"user_pref({json.dumps(key)}, {json.dumps(value)});" for key, value in preferences.items()]
        (profile / "user.js").write_text("\n".join(lines))
        return [_firefox(), "--no-remote", "--name", app_id, "--profile", str(profile), url]
    (profile / "Default").mkdir(parents=True)
    preferences = {"browser": {"custom_chrome_frame": decorations}, "credentials_enable_service": False}
    (profile / "Default" / "Preferences").write_text(json.dumps(preferences))
    return [
        "chromium", *["--no-sandbox"] * (os.getuid() == 0), f"--user-data-dir={profile}", f"--class={app_id}",
        "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--test-type",
        "--password-store=basic", "--disable-gpu", "--disable-dev-shm-usage", "--ozone-platform=wayland",
        "--force-renderer-accessibility", url,
    ]  # fmt: skip


@contextlib.contextmanager
def form(
    toolkit, directory, *, title="Form", app_id=None, decorations=False, rows=0, windows=1, twin="", page=None
):
    """A browser's page (`page`, else form.html) is served while this is open. `windows` is for GTK and Qt."""
    app_id = app_id or f"form-{toolkit}"
    home = Path(directory) / f"{app_id}-{time.monotonic_ns()}"
    home.mkdir(parents=True)
    log = Log(home / "log.jsonl")
    if toolkit in NATIVE:
        argv = python_app(f"form_{toolkit[:-1]}", f"--version={toolkit[-1]}")
        argv += [f"--log={log.path}", f"--app-id={app_id}", f"--title={title}", f"--rows={rows}"]
        argv += [f"--windows={windows}", f"--twin={twin}"] + ["--decorations"] * decorations
        yield App(toolkit, argv, app_id, log)
        return
    with _serving(log, page or APPS / "form.html") as address:
        url = f"{address}?{urllib.parse.urlencode({'title': title, 'rows': rows})}"
        yield App(toolkit, browser_argv(toolkit, home / "profile", url, app_id, decorations), app_id, log)


def writer_argv(directory, document):
    """LibreOffice Writer with a fresh profile. It keeps no log: judge it by the file it saves."""
    profile = Path(directory) / f"writer-{time.monotonic_ns()}"
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(WRITER_SETTINGS)
    argv = ["libreoffice", f"-env:UserInstallation={profile.as_uri()}", "--norestore", "--nologo", "--writer"]
    return [*argv, str(document)]
