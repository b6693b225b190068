//! `life term`: a simulation in half-block characters.

mod camera;
mod keys;
mod picture;
mod screen;
mod session;
mod text;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crossterm::event::{self, Event};
use life_options::{WorldArgs, parse_real};
use life_sim::{Diagnostic, Speed};

use crate::failure::Failure;
use crate::{interrupt, report};
use picture::Depth;
use screen::Screen;
use session::Session;

const EXAMPLES: &str = "\
Examples:
  life term gosper-glider-gun
  life term --rule rules/forest-fire.ron     and edit that file while it runs
  life term gun.rle --paused > gun.txt       one picture as plain text

Press ? for the keys and q to quit. NO_COLOR turns colour off.";

/// The least time between pictures.
const FRAME_TIME: Duration = Duration::from_millis(30);

const MAX_WAITING_KEYS: usize = 256;

/// Columns and lines, where there is no terminal to ask.
const DEFAULT_SIZE: (u16, u16) = (80, 24);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A pattern or a snapshot, or a name from `life list`; - is standard input
    file: Option<PathBuf>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Generations a second, or max
    #[arg(long, value_name = "N", value_parser = parse_speed)]
    speed: Option<Speed>,
    #[command(flatten)]
    world: WorldArgs,
}

fn parse_speed(text: &str) -> Result<Speed, String> {
    match parse_real(text) {
        Ok(rate) if rate >= 0.1 => Ok(Speed::PerSecond(rate)),
        _ if text.eq_ignore_ascii_case("max") => Ok(Speed::Fastest),
        _ => Err("expected at least 0.1 generations a second, or max".into()),
    }
}

pub(crate) fn main(args: &Args) -> Result<(), Failure> {
    let simulation = args.world.open(args.file.as_deref())?;
    let start = |size| Session::start(simulation, size, !args.paused, args.speed);
    if !io::stdout().is_terminal() || report::terminal_is_dumb() {
        return print_pictures(start(DEFAULT_SIZE));
    }
    interrupt::on_ctrl_c();
    let mut session = start(screen::size());
    let outcome = interact(&mut session);
    report::say_all(session.finish());
    outcome.map_err(|cause| Diagnostic::error(format!("cannot use the terminal: {cause}")).into())
}

fn interact(session: &mut Session) -> io::Result<()> {
    let mut screen = Screen::take_over()?;
    let depth = Depth::of_terminal();
    let (events, mut stale) = (read_events()?, true);
    while !interrupt::requested() {
        if session.update() || stale {
            screen.show(session.lines(depth))?;
        }
        stale = false;
        let mut wait = FRAME_TIME;
        while let Ok(event) = events.recv_timeout(std::mem::take(&mut wait)) {
            stale = true;
            match event? {
                Event::Resize(..) => {
                    session.resize(screen::size());
                    screen.forget();
                }
                Event::Key(key) => match keys::action(key) {
                    Some(keys::Action::Quit) => return Ok(()),
                    Some(action) => session.act(action),
                    None => {}
                },
                _ => {}
            }
        }
    }
    Ok(())
}

/// Keys are read on a thread of their own, because crossterm never returns from reading a terminal that has hung up.
fn read_events() -> io::Result<Receiver<io::Result<Event>>> {
    let (sender, events) = mpsc::sync_channel(MAX_WAITING_KEYS);
    std::thread::Builder::new().name("life-keys".into()).spawn(move || while sender.send(event::read()).is_ok() {})?;
    Ok(events)
}

/// Into a pipe or a file go plain pictures, one after another, until the world stops.
fn print_pictures(mut session: Session) -> Result<(), Failure> {
    let (mut last, mut failed, mut known) = (None, false, Vec::new());
    loop {
        session.update();
        failed |= session.print_messages();
        report::say_all(session.problems().iter().filter(|problem| !known.contains(*problem)));
        known = session.problems().to_vec();
        if let Some((generation, running, lines)) = session.plain_picture() {
            if last.replace(generation) != Some(generation) {
                writeln!(io::stdout(), "{}\n", lines.join("\n"))?;
            }
            if !running {
                return if failed { Err(Failure::Reported) } else { Ok(()) };
            }
        }
        std::thread::sleep(FRAME_TIME);
    }
}
