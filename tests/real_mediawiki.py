"""Debian's MediaWiki on loopback, unpacked into the cache so that no web server is installed with it."""

import http.client
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

from loopback_site import Reply, Site

from kg.locks import exclusive

PHP_PACKAGES = "php-cli php-sqlite3 php-intl php-mbstring php-xml"
SETTINGS = """
$wgCapitalLinks = file_exists(__DIR__ . '/capital-links');
$wgGroupPermissions['*']['delete'] = $wgGroupPermissions['*']['noratelimit'] = true;
$wgMainCacheType = $wgParserCacheType = CACHE_NONE;
$wgCacheDirectory = __DIR__ . '/cache';
$wgJobRunRate = 0;
$wgPingback = $wgUseInstantCommons = $wgEnableEmail = false;
"""


class UnavailableError(Exception):
    pass


def unpack(cache: Path) -> Path:
    modules = shutil.which("php") and subprocess.check_output(["php", "-m"], text=True).split()
    if not {"pdo_sqlite", "intl", "mbstring", "xml"} <= set(modules or ()):
        raise UnavailableError(f"a real MediaWiki needs PHP: apt-get install {PHP_PACKAGES}")
    root = cache / "test-mediawiki"
    with exclusive(cache / "test-mediawiki.lock"):
        if not root.exists():
            with tempfile.TemporaryDirectory(dir=cache) as folder:
                try:
                    _run("apt-get", "download", "mediawiki", "mediawiki-classes", cwd=folder)
                except (OSError, RuntimeError) as error:
                    raise UnavailableError(f"Debian's mediawiki could not be fetched: {error}") from error
                for package in Path(folder).glob("*.deb"):
                    _run("dpkg-deb", "-x", package, "unpacked", cwd=folder)
                program = Path(folder, "unpacked/usr/share/mediawiki")
                (program / "LocalSettings.php").unlink()
                (program / "extensions").unlink()
                (program / "extensions").mkdir()
                program.rename(root)
    return root


def _run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(done.stdout + done.stderr)


class MediaWiki:
    """An empty wiki. Crawl it through `front()`, which logs requests and can add faults."""

    def __init__(self, program: Path, folder: Path):
        self.program, self.folder = program, folder
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        options = {"dbtype": "sqlite", "dbpath": folder / "data", "confpath": folder, "scriptpath": ""}
        options |= {"server": f"http://127.0.0.1:{self.port}", "pass": "only for this test"}
        arguments = (f"--{name}={value}" for name, value in options.items())
        _run("php", program / "maintenance/install.php", *arguments, "Test wiki", "Admin")
        with (folder / "LocalSettings.php").open("a") as settings:
            settings.write(SETTINGS)
        self.environment = os.environ | {"MW_CONFIG_FILE": str(folder / "LocalSettings.php")}

    def __enter__(self):
        self._server = subprocess.Popen(
            ["php", "-S", f"127.0.0.1:{self.port}", "-t", self.program],
            env=self.environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            self._await_server()
            self.delete("Main Page")
        except BaseException:
            self.__exit__()
            raise
        shutil.copytree(self.folder / "data", self.folder / "empty")
        return self

    def _await_server(self):
        for _ in range(200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)

    def __exit__(self, *_):
        self._server.terminate()
        self._server.wait()

    def reset(self, capital_links=False):
        """Empty the wiki. Wikipedia capitalises titles; Wiktionary does not."""
        self.call(action="query")  # the server finishes one request before it takes the next
        shutil.rmtree(self.folder / "data")
        shutil.copytree(self.folder / "empty", self.folder / "data")
        flag = self.folder / "capital-links"
        flag.touch() if capital_links else flag.unlink(missing_ok=True)

    def import_dump(self, path):
        script = self.program / "maintenance/importDump.php"
        _run("php", script, "--quiet", "--no-updates", path, env=self.environment)

    def claim_pages(self, count):
        """Make the wiki's statistics those of a larger one."""
        with closing(sqlite3.connect(self.folder / "data/my_wiki.sqlite")) as database, database:
            database.execute("UPDATE site_stats SET ss_total_pages = ?1, ss_total_edits = ?1", [count])

    def edit(self, pages):
        for title, text in pages.items():
            self.call(action="edit", title=title, text=text, token="+\\")

    def delete(self, title):
        self.call(action="delete", title=title, token="+\\")

    def call(self, **parameters):
        reply = json.loads(self.send("POST", "", urlencode({**parameters, "format": "json"})).body)
        assert "error" not in reply, reply
        return reply

    def send(self, method, query, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request(method, f"/api.php?{query}", body, form)
        with connection.getresponse() as response:
            passed = ("Content-Type", "Retry-After", "MediaWiki-API-Error")
            headers = {name: value for name, value in response.getheaders() if name in passed}
            return Reply(response.read(), response.status, headers)

    def front(self):
        def answer(visit):
            if visit.path == "/robots.txt":
                return Reply("User-agent: *\nDisallow: /w/\n")
            if visit.path != "/w/api.php":
                return Reply(status=404)
            return self.send(visit.method, visit.target.partition("?")[2], visit.body or None)

        return Site(answer)
