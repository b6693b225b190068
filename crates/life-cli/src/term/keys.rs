//! The keys, which are the window's where it has them.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

pub(super) const HELP: [&str; 7] = [
    " Space  run or pause                arrows, H J K L  pan",
    " N  B   one generation on, back     +  -             zoom in, out",
    " ]  [   faster, slower              F                fit the pattern",
    " S  F5  save saves/quicksave.ron    F9               load it",
    " R      back to the beginning       U                undo",
    " Ctrl+R start again: a new seed     V                show the next field",
    " ?  F1  show or hide these keys     Q  Ctrl+C        quit",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    TogglePause,
    Step,
    Back,
    Faster,
    Slower,
    Pan(i64, i64),
    Zoom(i32),
    Fit,
    Save,
    Load,
    Reset,
    StartAgain,
    NextField,
    Undo,
    Help,
    Dismiss,
    Quit,
}

pub(super) fn action(key: KeyEvent) -> Option<Action> {
    if key.kind == KeyEventKind::Release {
        return None;
    }
    // Windows reports AltGr, which many keyboards need for brackets, as Ctrl with Alt.
    let control = key.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT) == KeyModifiers::CONTROL;
    let code = key.code.as_char().map_or(key.code, |letter| KeyCode::Char(letter.to_ascii_lowercase()));
    Some(match code {
        KeyCode::Char('c' | 'd') if control => Action::Quit,
        KeyCode::Char('s') | KeyCode::F(5) => Action::Save,
        KeyCode::Char('r') if control => Action::StartAgain,
        _ if control => return None,
        KeyCode::Char(' ') => Action::TogglePause,
        KeyCode::Char('n') => Action::Step,
        KeyCode::Char('b') => Action::Back,
        KeyCode::Char(']') => Action::Faster,
        KeyCode::Char('[') => Action::Slower,
        KeyCode::Left | KeyCode::Char('h') => Action::Pan(-1, 0),
        KeyCode::Right | KeyCode::Char('l') => Action::Pan(1, 0),
        KeyCode::Up | KeyCode::Char('k') => Action::Pan(0, -1),
        KeyCode::Down | KeyCode::Char('j') => Action::Pan(0, 1),
        KeyCode::Char('+' | '=') => Action::Zoom(1),
        KeyCode::Char('-' | '_') => Action::Zoom(-1),
        KeyCode::Char('f') => Action::Fit,
        KeyCode::F(9) => Action::Load,
        KeyCode::Char('r') => Action::Reset,
        KeyCode::Char('v') => Action::NextField,
        KeyCode::Char('u') => Action::Undo,
        KeyCode::Char('?') | KeyCode::F(1) => Action::Help,
        KeyCode::Esc => Action::Dismiss,
        KeyCode::Char('q') => Action::Quit,
        _ => return None,
    })
}
