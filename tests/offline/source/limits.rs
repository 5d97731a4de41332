//! Broken and hostile programs.

use azx::sdk::Language;
use azx::source::{Cause, MAX_NESTING};
use itertools::Itertools;

use super::read;

const IMPORT: &str = "from pulumi_azure_native import storage\n";

#[test]
fn a_file_that_does_not_parse_is_named_and_the_rest_is_read() {
    let broken = format!("{IMPORT}storage.Blob('a')\ndef f(:\n");
    let reading = read(
        Language::Python,
        &[("a.py", &broken), ("b.py", "def f(:\n"), ("c.py", &format!("{IMPORT}storage.Queue('b')"))],
    );
    let unparsed = reading.uses.unparsed.iter().map(|file| (file.at.file.0, file.cause, file.may_use_sdk));
    assert_eq!(unparsed.collect_vec(), [(0, Cause::Syntax, true), (1, Cause::Syntax, false)]);
    assert_eq!(reading.calls().len(), 2);
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    let nested = |depth| format!("{IMPORT}storage.Blob('a', b={}{})", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(read(Language::Python, &[("a.py", &nested(MAX_NESTING - 10))]).calls().len(), 1);
    let refused = read(Language::Python, &[("a.py", &nested(100_000))]);
    assert_eq!(refused.uses.unparsed[0].cause, Cause::TooDeep);
}

#[test]
fn python_that_nests_without_brackets_is_refused_too() {
    for link in ["1 + ", "not ", "-", "a.", "1 if a else ", "lambda a, b: ", "await ", "a ** "] {
        let chain = |length| format!("{IMPORT}storage.Blob('a', b={}a)", link.repeat(length));
        assert_eq!(read(Language::Python, &[("a.py", &chain(20))]).calls().len(), 1, "{link}");
        let refused = read(Language::Python, &[("a.py", &chain(100_000))]);
        assert_eq!(refused.uses.unparsed[0].cause, Cause::TooDeep, "{link}");
    }
}

#[test]
fn long_python_is_not_deep() {
    let (items, lines) = ("-1 + 2, ".repeat(10_000), "x = 1 + 2\n".repeat(10_000));
    let reading = read(Language::Python, &[("a.py", &format!("{IMPORT}{lines}storage.Blob('a', b=[{items}])"))]);
    assert_eq!([reading.uses.unparsed.len(), reading.calls().len()], [0, 1]);
}

/// Each of these would take longer than the universe has, or overflow the stack, without its limit.
#[test]
fn programs_that_double_at_each_step_are_read_to_their_end() {
    let steps = |step: fn(usize) -> String| (1..200).map(step).join("\n");
    for body in [
        format!("def f0(): return 1\n{}\nx = f199()", steps(|n| format!("def f{n}(): return [f{0}(), f{0}()]", n - 1))),
        format!("x = [1]\n{}", steps(|_| "x = [x, x]".to_owned())),
        format!("x = [1]\n{}", steps(|_| "x = [*x, *x]".to_owned())),
        format!("x = [1]\n{}", steps(|_| "x.extend(x)".to_owned())),
        "x = {}\nx['a'] = x\nx['b'] = x".to_owned(),
        "def f(a): return f([a])\nx = f(1)".to_owned(),
        "class A(B): x = B.x\nclass B(A): x = A.x\nx = A().x".to_owned(),
    ] {
        let reading = read(Language::Python, &[("a.py", &format!("{IMPORT}{body}\nstorage.Blob('a', b=x)"))]);
        assert_eq!(reading.uses.calls.len(), 1, "{body:.60}");
    }
}

#[test]
fn files_that_import_each_other_are_read() {
    let last = format!("{IMPORT}from f0 import x\nfrom f0 import *\nstorage.Blob('a', b=x, c=y)");
    let chain =
        (0..1100).map(|n| (format!("f{n}.py"), format!("from f{0} import x\nfrom f{0} import *\nz = x", n + 1)));
    let files = chain.chain([("f1100.py".to_owned(), last)]).collect_vec();
    let reading = read(Language::Python, &files.iter().map(|(path, text)| (&**path, &**text)).collect_vec());
    assert_eq!(reading.calls(), [r#"storage:Blob "a" {b: ?, c: ?}"#]);
}
