"""Fixes copies of Python and TypeScript programs, and holds azx's list of what is left against a type checker.

    fix_programs.py AZX RELEASE WORK PROGRAM...

Each PROGRAM is the folder of one project, and WORK gets the copies. Every error that pyright or tsc gives
against the SDK of RELEASE, and did not give before against the program's own, must be in a statement
for which azx has a finding. It exits with 1 if one is not. `.ci/setup` installs the checkers.
"""

import ast
import difflib
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

INPUTS = Path(os.environ.get("AZX_TEST_INPUTS", "~/.cache/azx-test-inputs")).expanduser()
TOOLS = INPUTS / "tools/snippet"
ENVIRONMENT = {**os.environ, "NODE_OPTIONS": "--max-old-space-size=8192"}
STATEMENT = re.compile(r"\s*(const|let|var|return|new|export|import|await|this\.|[\w.]+ =|[\w.]+\()")
MISSING_MODULE = re.compile(r"Cannot find (?:module|name) '(.*?)'|Import \"(.*?)\" could not be resolved")


@dataclass
class Error:
    file: str
    line: int
    code: str
    message: str


@dataclass
class Program:
    name: str
    before: Path
    after: Path
    language: str
    release: str
    findings: list[dict]
    fails: bool
    errors: list[Error] = field(default_factory=list)


def run(*command, cwd=None) -> str:
    return subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True, check=False).stdout


def fix(azx: str, release: str, work: Path, number: int, folder: Path) -> Program:
    name = f"{number}-{folder.name}"
    before, after = work / "before" / name, work / "after" / name
    for copy in before, after:
        shutil.copytree(
            folder, copy, ignore=shutil.ignore_patterns(".git", "node_modules"), copy_function=shutil.copyfile
        )
    report = json.loads(run(azx, "check", "--fix", "--allow-dirty", "--to", release, "--json", cwd=after))
    language = "typescript" if (folder / "package.json").exists() else "python"
    findings = report["findings"] + report.get("unchecked", [])
    fails = any(finding.get("breaking", True) or "risk" in finding for finding in findings)
    own = min(report["projects"], key=lambda project: project["folder"] != ".")["from"]
    return Program(name, before, after, language, own, findings, fails)


def pyright(root: Path, names: list[str], release: str) -> list[Error]:
    sdk = root.parent / f"python-{release}"
    if not sdk.exists():
        target = f"pulumi-azure-native=={release}"
        run(sys.executable, "-m", "pip", "download", "--no-deps", "--dest", INPUTS / "wheels", target)
        wheels = list(INPUTS.glob(f"wheels/pulumi_azure_native-{release}-*.whl"))
        if wheels:
            zipfile.ZipFile(wheels[0]).extractall(sdk)
        else:
            run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", sdk, target)
    # Only the files that use the SDK, which is most of the time saved.
    users = [file for name in names for file in (root / name).rglob("*.py") if b"azure_native" in file.read_bytes()]
    settings = {
        "include": [str(file.relative_to(root)) for file in users],
        "executionEnvironments": [{"root": name, "extraPaths": [str(sdk)]} for name in names],
    }
    (root / "pyrightconfig.json").write_text(json.dumps(settings))
    checker = TOOLS / "node/node_modules/.bin/pyright"
    report = json.loads(run(checker, "--outputjson", "--pythonpath", TOOLS / "venv/bin/python", cwd=root))
    return [
        Error(
            os.path.relpath(own["file"], root), own["range"]["start"]["line"] + 1, own.get("rule", ""), own["message"]
        )
        for own in report["generalDiagnostics"]
        if own["severity"] == "error"
    ]


def tsc(root: Path, names: list[str], release: str) -> list[Error]:
    modules = TOOLS / f"node-{release}/node_modules"
    if not modules.exists():
        packages = f"@pulumi/azure-native@{release}", "@pulumi/pulumi@3.248.0"
        run("npm", "install", "--ignore-scripts", "--prefix", modules.parent, *packages)
        assert modules.exists(), f"npm could not install {release}"
    options = {"strict": True, "noEmit": True, "skipLibCheck": True, "types": [], "esModuleInterop": True}
    options |= {"target": "es2022", "module": "commonjs", "moduleDetection": "force", "paths": {"*": [f"{modules}/*"]}}
    (root / "tsconfig.json").write_text(json.dumps({"compilerOptions": options, "include": names}))
    printed = run(TOOLS / "node/node_modules/.bin/tsc", cwd=root)
    errors = re.findall(r"^(.*?)\((\d+),\d+\): error (TS\d+): (.*(?:\n .*)*)", printed, re.MULTILINE)
    return [Error(file, int(line), code, message) for file, line, code, message in errors]


def errors_of(programs: list[Program], side: str, release: str) -> dict[str, list[Error]]:
    """One run of a checker over programs of one language. Packages other than the SDK are not installed."""
    checker = pyright if programs[0].language == "python" else tsc
    by_program = defaultdict(list)
    for error in checker(getattr(programs[0], side).parent, [program.name for program in programs], release):
        name, error.file = error.file.split("/", 1)
        missing = MISSING_MODULE.search(error.message)
        if not (missing and "native" not in missing[0] and (side == "before" or error.code != "TS2304")):
            by_program[name].append(error)
    return by_program


def statement_around(file: Path, line: int) -> range:
    text = file.read_text(encoding="utf-8-sig")
    if file.suffix == ".py":
        statements = [
            node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.stmt) and not hasattr(node, "body")
        ]
        spans = (range(node.lineno, node.end_lineno + 1) for node in statements)
        return next((span for span in spans if line in span), range(line, line + 1))
    lines = text.splitlines()

    def indent(number: int) -> int:
        return len(lines[number - 1]) - len(lines[number - 1].lstrip())

    starts = (own for own in range(line, 0, -1) if STATEMENT.match(lines[own - 1]) and indent(own) <= indent(line))
    start = next(starts, line)
    later = range(line + 1, len(lines) + 1)
    end = next((own for own in later if indent(own) <= indent(start) and lines[own - 1].strip()), len(lines))
    return range(start, end + 1)


def is_listed(program: Program, error: Error) -> bool:
    statement = statement_around(program.after / error.file, error.line)
    text = (program.after / error.file).read_text(encoding="utf-8-sig").splitlines()[error.line - 1]
    for finding in program.findings:
        module = finding.get("token", "::").split(":")[1].split("/")[-1]
        # An import stays for as long as a use of it is left.
        is_its_import = module and module in text and "azure" in text and "import" in text
        for place in finding, finding.get("usedAt", {}):
            if place.get("file") == error.file and (place["line"] in statement or is_its_import):
                return True
    return False


def was_there(program: Program, error: Error, old_errors: list[Error]) -> bool:
    old, new = (
        (side / error.file).read_text(encoding="utf-8-sig").splitlines() for side in (program.before, program.after)
    )
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if new_start < error.line <= new_end:
            lines = [error.line - new_start + start] if tag == "equal" else range(start + 1, end + 1)
            return any((own.file, own.code) == (error.file, error.code) and own.line in lines for own in old_errors)
    return False


def grouped(programs: list[Program], key) -> list[list[Program]]:
    groups = defaultdict(list)
    for program in programs:
        groups[key(program)].append(program)
    return list(groups.values())


def main() -> int:
    azx, release, work, *folders = sys.argv[1:]
    work = Path(work).resolve()
    for side in "before", "after":
        shutil.rmtree(work / side, ignore_errors=True)
    programs = [
        fix(os.path.abspath(azx), release, work, number, Path(own).resolve()) for number, own in enumerate(folders)
    ]
    for group in grouped(programs, lambda program: program.language):
        errors = errors_of(group, "after", release)
        for program in group:
            program.errors = errors[program.name]
    # A program's own SDK is needed only where there is an error to excuse.
    doubtful = [program for program in programs if program.errors]
    for group in grouped(doubtful, lambda program: (program.language, program.release)):
        errors = errors_of(group, "before", group[0].release)
        for program in group:
            program.errors = [error for error in program.errors if not was_there(program, error, errors[program.name])]

    missed = 0
    for program in programs:
        unlisted = [error for error in program.errors if not is_listed(program, error)]
        missed += len(unlisted)
        verdict = "fails" if program.fails else "passes"
        print(f"{program.name}, from {program.release}: {verdict}, with {len(program.errors)} new errors")
        for error in unlisted:
            print(f"  not listed: {error.file}:{error.line}: {error.code}: {error.message:.400}")
    compiling = [program for program in programs if not program.errors]
    print(f"{missed} of {sum(len(program.errors) for program in programs)} new errors are not listed.")
    print(f"Of {len(programs)} programs, {len(compiling)} have no new error.")
    print(f"{sum(not program.fails for program in compiling)} of those also pass the check, and need no hand edit.")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
