//! Formulas in files, and errors inside them.

use life_source::{Diagnostic, Formula, OwnedPlace, Source};

#[derive(Debug, serde::Deserialize)]
struct File {
    next: Formula,
}

fn read(text: &str) -> Result<String, Diagnostic> {
    Source::new("a", text).parse::<File>().map(|file| file.next.as_str().to_owned())
}

/// The line, the column and the marked text of an error about `word` in the formula.
fn mark(text: &str, word: &str) -> (usize, usize, String) {
    let start = read(text).unwrap().find(word).unwrap();
    let place = OwnedPlace::from(&Source::new("a", text).root().field("next"));
    let error = place.place().error_within(start..start + word.len(), "wrong");
    (error.line().unwrap(), error.column().unwrap(), error.marked_line().unwrap()[1].to_owned())
}

#[test]
fn a_formula_is_a_string_lines_or_a_plain_value() {
    for (value, text) in [
        ("\"a + 1\"", "a + 1"),
        ("[\"a\", \"b\"]", "a\nb"),
        ("3", "3"),
        ("-3", "-3"),
        ("0.1", "0.1"),
        ("0.10000000149011612", "0.10000000149011612"),
        ("1e-3", "0.001"),
        ("true", "true"),
    ] {
        assert_eq!(read(&format!("(next: {value})")).unwrap(), text);
        assert_eq!(read(&format!("{{\"next\": {value}}}")).unwrap(), text);
    }
}

#[test]
fn other_values_are_refused() {
    assert_eq!(read("(next: fire)").unwrap_err().summary(), "a:1:8: expected a formula in double quotes");
    assert_eq!(read("(next: inf)").unwrap_err().summary(), "a:1:8: expected a finite number");
    assert!(read("{\"next\": {}}").unwrap_err().message().starts_with("expected a formula in double quotes"));
}

#[test]
fn an_error_marks_the_very_characters() {
    for (text, line, column) in [
        (r#"(next: "a + fier")"#, 1, 13),
        (r#"(next: /* " */ "é + fier")"#, 1, 21),
        (r#"(next: "\t\"\\\u{e9}\x41 fier")"#, 1, 26),
        (r###"(next: r##"\n"# fier"##)"###, 1, 17),
        ("\u{feff}(next: \"\r\n  a\r\n  b fier\r\n\")", 3, 5),
        (r#"{"next": "\n\u00e9\ud83d\ude00\/ fier"}"#, 1, 34),
        ("{\"next\": [\n  \"a\\n\",\n  \"\",\n  \"fier b\"\n]}", 4, 4),
    ] {
        assert_eq!(mark(text, "fier"), (line, column, "fier".to_owned()), "{text}");
    }
}

#[test]
fn a_mark_covers_whole_escapes_and_stops_with_its_line() {
    assert_eq!(mark(r#"{"next": "a \ud83d\ude00 b"}"#, "😀").2, r"\ud83d\ude00");
    assert_eq!(mark(r#"{"next": ["a b", "c"]}"#, "b\nc").2, "b");
}

#[test]
fn the_end_of_a_formula_is_its_closing_mark() {
    let source = Source::new("a", r#"(next: "a +")"#);
    assert_eq!(source.root().field("next").error_within(3..3, "wrong").column(), Some(12));
}

#[test]
fn a_plain_value_is_marked_whole() {
    assert_eq!(mark("(next: 3.50)", "5"), (1, 8, "3.50".to_owned()));
}
