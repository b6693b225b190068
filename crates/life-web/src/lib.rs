//! The window of `life`, for browsers. `scripts/web` builds it into a static site, with the page in `site/`.

mod query;

use life_host::page::ask;
use life_host::{Task, page};
use life_options::Summary;
use life_sim::{Command, Diagnostic, Interrupt, Simulation, WorldOptions};

use query::Query;

/// Opens what the page's address asks for. The page calls it once it has loaded the user's files.
#[allow(unsafe_code, reason = "JavaScript finds it by name")]
// SAFETY: no other symbol in the program has this name.
#[unsafe(no_mangle)]
pub extern "C" fn life_start() {
    std::panic::set_hook(Box::new(|panic| drop(ask("panic", &panic.to_string()))));
    ask("limitFiles", &page::MAX_FILE_BYTES.to_string());
    // In a task, since a model's setup may take long.
    Task::spawn("life-start", || show().unwrap_or_else(|error| drop(ask("panic", &error.to_string()))))
        .expect("a browser always takes a task");
}

fn show() -> Result<(), Box<dyn std::error::Error>> {
    let (pairs, fragment): (Vec<_>, String) = serde_json::from_str(&ask("location", ""))?;
    let mut problems = Vec::new();
    let opened = Query::read(&pairs, &mut problems).and_then(|query| open(&query, fragment));
    let (simulation, options) = opened.or_else(|error| {
        ask("alert", &format!("This address could not be opened.\n{error}"));
        open(&Query::read(&[], &mut problems)?, String::new())
    })?;
    for problem in problems {
        ask("alert", &problem.to_string());
    }
    Ok(life_app::run(simulation, options)?)
}

fn open(query: &Query, fragment: String) -> Result<(Simulation, life_app::Options), Diagnostic> {
    let (world, mut options) = (query.world(), life_app::Options::default());
    (options.paused, options.advance) = (query.paused, query.generations.map(|count| (count, log_summary as _)));
    let has_options = world != WorldOptions::default();
    // By itself, any fragment may be the remains of a link. Beside options, one such as `#top` is only an anchor.
    if fragment.is_empty() || has_options && !life_sim::is_link(&fragment) {
        // With `gen` it is a run, and must be the one that `life run` makes of the same options.
        let welcome = life_options::welcome(&world).filter(|_| options.advance.is_none());
        options.gallery = welcome.is_some();
        return Ok((Simulation::open(&welcome.unwrap_or(world))?, options));
    }
    if has_options {
        let error = Diagnostic::error("the address has both a link and world options");
        return Err(error.with_help("a link takes only `gen` and `paused`"));
    }
    let mut simulation = Simulation::open(&world)?;
    simulation.apply(Command::OpenLink(fragment))?;
    Ok((simulation, options))
}

fn log_summary(simulation: &Simulation) {
    let (measures, _) = simulation.measures(&Interrupt::new());
    if let Ok(json) = Summary::of(simulation, &measures).text(true) {
        ask("log", json.trim_end());
    }
}
