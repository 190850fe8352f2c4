"""Renew kg/graph/neo4j.lock: python scripts/lock_neo4j.py SERVER_VERSION BROWSER_VERSION. Needs Maven."""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

LOCK = Path(__file__).parent.parent / "kg" / "graph" / "neo4j.lock"
POM = """<project>
  <modelVersion>4.0.0</modelVersion><groupId>local</groupId><artifactId>lock</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{}</version></dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId><version>{}</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>
</project>"""
LISTED_JAR = re.compile(
    r"^\s+([^:\s]+):([^:]+):jar:(?:[^:]+:)?([^:]+):(?:compile|runtime):(.+?\.jar)(?= |$)", re.M
)


def main(server: str, browser: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(POM.format(server, browser), "utf-8")
        options = "-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename=true", "-DoutputFile=jars.txt"
        subprocess.run(
            [shutil.which("mvn") or "mvn", "-q", "dependency:list", *options], cwd=folder, check=True
        )
        listing = Path(folder, "jars.txt").read_text("utf-8")
    lines = []
    for group, artifact, version, file in sorted(LISTED_JAR.findall(listing)):
        content = Path(file).read_bytes()
        location = "/".join([*group.split("."), artifact, version, Path(file).name])
        lines.append(f"{hashlib.sha256(content).hexdigest()} {len(content)} {location}\n")
    LOCK.write_text("".join(lines), "utf-8", newline="\n")
    print(f"{len(lines)} jars")


if __name__ == "__main__":
    main(*sys.argv[1:])
