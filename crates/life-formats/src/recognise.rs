//! Telling formats apart by their content.

use life_source::Diagnostic;

use crate::input::{Input, Outcome, after_keyword, is_comment, is_point, strip_prefix_any_case};
use crate::stream::HEAD_BYTES;
use crate::{AgentTable, Format, agents, apgcode, dblife, excerpt, lif, plaintext, rle, world};

const FORMATS: &str = "patterns can be RLE, plaintext (.cells), Life 1.05 or 1.06, macrocell, MCell, dbLife, \
                       an apgcode, a 0/1 board, a semicolon world, a PNG picture or a zip archive";

/// How far down a script shows what it is.
const SCRIPT_LINES: usize = 1000;

pub(crate) const RUN_IN_GOLLY: &str = "run the script in Golly, and save the pattern that it makes";

/// Names the binary files that people are likely to try.
pub(crate) fn refuse_binary(name: &str, bytes: &[u8]) -> Outcome<()> {
    let (what, help) = match bytes {
        [b'P', b'K', 3, 4, ..] => ("a zip archive or a workbook, not text", "unpack it, or save the sheet as CSV"),
        [0x89, b'P', b'N', b'G', ..] => ("an image, not text", "a PNG picture can be opened as a pattern"),
        [0x93, b'N', b'U', b'M', ..] => (
            "a NumPy array, which is read only as a field",
            "give it to `--field NAME=FILE`; for states, use `run.cells = numpy.load(FILE)` in Python",
        ),
        [b'G', b'I', b'F', b'8', ..]
        | [0xff, 0xd8, 0xff, ..]
        | [b'I', b'I', b'*', 0, ..]
        | [b'M', b'M', 0, b'*', ..] => {
            ("an image in a format that is not read", "save it as PNG, with a pixel for each cell")
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(format!("this is {what}")).in_file(name).with_help(help))
}

pub(crate) fn has_name_of_script(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, last)| ["lua", "py", "pl"].iter().any(|known| last.eq_ignore_ascii_case(known)))
}

/// Whether a text is a script for Golly. One often quotes some RLE, which is not the pattern that it makes.
pub(crate) fn is_script(input: Input) -> bool {
    let signs = ["local g = golly()", "import golly", "from golly ", "from glife"];
    let mut lines =
        input.lines().take(SCRIPT_LINES).take_while(|line| !rle::is_header(line) && !excerpt::is_fence(line));
    let first = lines.clone().find(|line| !line.is_empty() && !is_comment(line));
    has_name_of_script(input.name) && first.is_some_and(|line| announced(line).is_none())
        || lines.any(|line| signs.iter().any(|sign| line.starts_with(sign)))
}

/// A file in which no cells start within the text that is held.
pub(crate) fn cells_too_late(input: Input) -> Diagnostic {
    let message = format!("no cells start within the limit of {} MiB from the start of the file", HEAD_BYTES >> 20);
    Diagnostic::error(message).in_file(input.name)
}

/// The format of a file that is `input`, or that starts with it.
pub(crate) fn format(input: Input, is_whole: bool) -> Outcome<Format> {
    if !is_whole && input.lines().all(|line| line.is_empty() || is_comment(line)) {
        let picture = || plaintext::recognises(input, None).then_some(Format::Plaintext);
        return input.lines().find_map(announced).or_else(picture).ok_or_else(|| cells_too_late(input));
    }
    let lines = input.lines().filter(|line| !line.is_empty());
    let Some(first) = lines.clone().next() else {
        return Err(Diagnostic::error("the file is empty").in_file(input.name).with_help(FORMATS));
    };
    let data = lines.clone().find(|line| !is_comment(line));
    let mut comments = lines.take_while(|line| is_comment(line));
    if data.is_some_and(rle::is_header) {
        return Ok(Format::Rle);
    }
    if let Some(format) = comments.clone().chain(data).find_map(announced) {
        return Ok(format);
    }
    let Some(data) = data else {
        let error = || input.error(first, "the file has comments but no cells").with_help("it may have been cut short");
        let format = if plaintext::recognises(input, None) {
            Some(Format::Plaintext)
        } else {
            comments.any(lif::is_structure).then_some(Format::Life105)
        };
        return format.ok_or_else(error);
    };
    match by_first_row(input, data) {
        Some(Format::Plaintext) if comments.any(|line| after_keyword(line, "#P").is_some()) => Ok(Format::Life105),
        _ if agents::is_list(input) => Err(list_of_agents(input, data)),
        Some(Format::World) if AgentTable::recognises(input.text) => Err(list_of_agents(input, data)),
        // A ruled line, such as `-----`, may head a post.
        Some(Format::Plaintext) if rle::follows_prose(input) && !data.contains('.') => Ok(Format::Rle),
        Some(format) => Ok(format),
        None if rle::follows_prose(input) => Ok(Format::Rle),
        None if AgentTable::recognises(input.text) => Err(list_of_agents(input, data)),
        None => Err(not_a_pattern(input, data)),
    }
}

/// The format that a line such as `#Life 1.06` declares.
pub(crate) fn announced(line: &str) -> Option<Format> {
    let signatures = [
        ("[M2]", Format::Macrocell),
        ("#MCell", Format::MCell),
        ("#Life 1.05", Format::Life105),
        ("#Life 1.06", Format::Life106),
    ];
    signatures.into_iter().find_map(|(signature, format)| strip_prefix_any_case(line, signature).map(|_| format))
}

fn by_first_row(input: Input, row: &str) -> Option<Format> {
    if row.bytes().all(|byte| byte.is_ascii_digit()) {
        Some(Format::Board)
    } else if apgcode::is_code(row) {
        Some(Format::Apgcode)
    } else if dblife::recognises(input, row) {
        Some(Format::DbLife)
    } else if rle::is_bare_body(input.onwards(row)) {
        Some(Format::Rle)
    } else if plaintext::recognises(input, Some(row)) {
        Some(Format::Plaintext)
    } else if is_point(row) && !row.contains([',', '\t']) {
        Some(Format::Life106)
    } else {
        world::is_row(row).then_some(Format::World)
    }
}

fn list_of_agents(input: Input, line: &str) -> Diagnostic {
    let error = input.error(line, "this is a list of agents, not a pattern");
    error.with_help("agents are placed on a world: give the list to `--agents`")
}

fn not_a_pattern(input: Input, line: &str) -> Diagnostic {
    let next = input.onwards(line).lines().skip(1).map(str::trim).find(|line| !line.is_empty());
    let help = match line.as_bytes() {
        [b'<', ..] => "it looks like a web page: save the pattern's own file, or copy its RLE text",
        [b'@', ..] | [b'[', ..] | [b'{', ..] => "if it is a rule, give it to `--rule`",
        _ if next.is_some_and(world::is_row) => "if this line is a title or names the columns, delete it",
        _ => FORMATS,
    };
    input.error(line, "this is not a pattern in any known format").with_help(help)
}
