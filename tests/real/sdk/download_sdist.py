"""Saves one release's sdist with pip's own index, proxy and login.

`pip download` would run the sdist's setup.py to learn its metadata, so this stops before that step.
Usage: download_sdist.py RELEASE FILE
"""

import sys
from pathlib import Path

from pip._internal.commands import create_command


def download(release: str, destination: Path) -> None:
    command = create_command("download")
    options, _ = command.parse_args(["--no-binary=:all:"])
    with command.main_context():
        session = command.get_default_session(options)
        finder = command._build_package_finder(options=options, session=session)
        candidates = finder.find_all_candidates("pulumi-azure-native")
        link = next(candidate.link for candidate in candidates if str(candidate.version) == release)
        response = session.get(link.url_without_fragment, headers={"Accept-Encoding": "identity"})
        response.raise_for_status()
    destination.parent.mkdir(parents=True, exist_ok=True)
    partial = destination.with_suffix(".partial")
    partial.write_bytes(response.content)
    partial.replace(destination)


if __name__ == "__main__":
    download(sys.argv[1], Path(sys.argv[2]))
