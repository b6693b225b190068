//! Seeded random texts: those from the grammar must compile, and no damage to them may cause a panic.
//!
//! `LIFE_FORMULA_CASES` sets how many are tried.

use life_core::{Border, Interrupt, Pass, WorldError};
use life_expr::{Clause, Update, Value, flushed};
use life_lang::{Context, Text, Want};
use life_source::Diagnostic;
use rand::prelude::*;

use crate::species::{self, FOX};
use crate::town::Town;
use crate::world::{World, program, scope};

/// For each capital, what it can stand for: a Number, a Truth, a Cell, a set (Q) or a Statement.
const GRAMMAR: [(char, &str); 5] = [
    (
        'N',
        "u|v|x|y|0|1|2|0.5|1e308|state|rate|heat|luck|generation|left|bottom|(N + N)|(N - N)|(N * N)|(N / N)|(N % N)|(N ^ N)\
         |(- N)|(if T then N else N)|abs(N)|floor(N)|round(N)|sqrt(N)|exp(N)|ln(N)|sin(N)|cos(N)|atan2(N, N)|hypot(N, N)\
         |min(N, N)|max(N, N, N)|clamp(N, N, N)|random(N, N)|random_int(N, N)|normal(N, N)|C.u|C.state|C.x|C.heat|C.luck\
         |dx(C)|C.dy(C)|distance(C)|towards(C)|count(fire)|count(T)|count(Q)|count(2 * rate)|sum(N)|mean(T)|C.max(N)\
         |laplacian(N)|C.laplacian(N)|sum(n.u * N for n in Q if T)|(mean(n.v for n in Q if T) else N)|min(n.x + N for n in Q)",
    ),
    (
        'T',
        "threatened|true|false|(N < N)|(N == N)|(N <= N != N)|(T and T)|(T or T)|(not T)|(C == C)|chance(N)|any(T)|all(T)|any(n in Q if n.u > N)",
    ),
    (
        'C',
        "here|east|nobody|at(1, -1)|at(N, N)|cell(N, N)|C.east|pick(Q)|pick(n in Q if n.u > 9 and T)|best(n in Q by n.u, N)|(if T then C else C)",
    ),
    ('Q', "neighbours|sides|cells|cells within 2|cells within N|C.neighbours"),
    (
        'S',
        "u += 1|v = N|C.u -= N|state = floor(N) % 4|swap(C)|let a = N; a *= N; v = a|S\nS|if T { S } else { S }|for n in Q if T { n.u = N; S }|repeat 2 { S }",
    ),
];

/// The same for a fox, with an Agent of any species, a Fox, and a set of agents (P).
const OF_AGENTS: [(char, &str); 8] = [
    (
        'N',
        "energy|worth|seen|mood|gain|x|heading|id|born|here.u|here.heat|1|2|0.5|1e308|(if T then red else 0)|(N + N)|(N * N)|(N / N)|(- N)\
         |(if T then N else N)|random(N, N)|rgb(N, N, N)|angle(N)|A.energy|A.worth|A.y|F.seen|F.mood|C.u|dx(A)|A.distance(C)|towards(A)\
         |count(P)|count(Q)|sum(a.x * N for a in P if T)|(mean(a.id + N for a in P) else N)|pick(wolf).weight",
    ),
    (
        'T',
        "ill|true|(N < N)|(T and T)|(T or T)|(not T)|(A == A)|(C != C)|(A.species == rabbit)|F.ill|chance(N)|empty(C)|inside(C)|any(P)\
         |pick(wolf).tame",
    ),
    (
        'C',
        "here|den|at(N, N)|ahead(N)|A.ahead(N, N)|A.here|F.den|pick(Q)|pick(c in cells if empty(c))|(if T then C else nobody)",
    ),
    (
        'A',
        "self|friend|leader|F|F.friend|pick(P)|pick(a in P by a.x + N)|best(a in P by a.id, N)|(if T then nobody else A)",
    ),
    ('F', "self|pick(fox)|pick(fox within N)"),
    ('Q', "neighbours|front|cells within 2|A.cells within N|A.neighbours|F.front"),
    ('P', "fox|rabbit|agents|wolf|rabbit here|A.agents here|fox on C|agents on Q|rabbit within N|C.agents within 2"),
    (
        'S',
        "energy -= 1|die()|hatch()|forward(N)|turn(N)|move(N, N)|move_to(C)|move_to(A)|face(A)|face(N, N)|x = N|A.heading += N\
         |A.energy = N|friend = A|den = C|leader = A|born += N|C.u += N|C.state = fire|swap(A)|kill(A)|A.forward(1)|C.hatch(rabbit)\
         |A.hatch(small_egg)|A.become(rabbit)|become(fox) { S }|hatch() { S }|scatter(fox, 2) { S }|ask(F) { S }|ask(fox here) { S }\
         |ask(a in P if a.x > N) { forward(1) }|ask(Q) { u += 1 }|for a in P { a.turn(N); S }|let o = nobody; o = A; friend = o\
         |S\nS|S\nS\nS|if T { S } else { S }|repeat 2 { S }|repeat 2 while T { S }",
    ),
];

const DAMAGE: &str = "( ) { } , . ; = == += - ^ # \n \\ \" é \u{1b} 😀 1e 9 if then else for in by within not let repeat n fire cells \
                      gini swap count burnt-out on here fox wolf ask hatch nobody self one-of [ 0x";

fn expand(grammar: &[(char, &str)], pattern: &str, depth: u32, random: &mut SmallRng) -> String {
    let mut text = String::new();
    for letter in pattern.chars() {
        let Some((_, choices)) = grammar.iter().find(|(capital, _)| *capital == letter) else {
            text.push(letter);
            continue;
        };
        let choices = choices.split('|').filter(|choice| depth > 0 || !choice.contains(char::is_uppercase));
        let choice = choices.choose(random).unwrap();
        text += &expand(grammar, choice, depth.saturating_sub(1), random);
    }
    text
}

fn damaged(text: &str, random: &mut SmallRng) -> String {
    let mut pieces: Vec<_> = text.split_inclusive(|letter: char| !letter.is_alphanumeric()).collect();
    for _ in 0..random.random_range(1..4) {
        let (at, other) = (random.random_range(0..pieces.len()), random.random_range(0..pieces.len()));
        match random.random_range(0..4) {
            0 => pieces[at] = "",
            1 => pieces.swap(at, other),
            2 => pieces.truncate(at + 1),
            _ => pieces.insert(at, DAMAGE.split(' ').choose(random).unwrap()),
        }
    }
    pieces.concat()
}

#[track_caller]
fn is_well_put(error: &Diagnostic) {
    assert!(error.line().is_some() && !error.to_string().contains('\u{1b}'), "{error}");
}

/// Runs a text as a rule for two generations. A fault is a fair answer.
fn run(text: &str, are_statements: bool, border: Border) -> Result<(), Diagnostic> {
    let (mut scope, text, mut program) = (scope(), Text::alone("test", text), program());
    program.passes = vec![if are_statements {
        Pass::OneByOne(scope.statements(&text, Context::Cell)?)
    } else {
        let (next, mut update) = (scope.formula(&text, Context::Cell, Want::Number)?, Update::default());
        let when = Some(scope.formula(&Text::alone("when", "chance(0.01)"), Context::Cell, Want::Truth)?);
        (update.clauses, update.fields) = (vec![Clause { when, to: next.clone() }], vec![(0, next)]);
        Pass::Together(update)
    }];
    let mut universe = World::under(program, border).universe;
    let traces: Vec<_> = universe.topology().extent().points().map(|at| (at, universe.trace(at).unwrap())).collect();
    let mut terms = traces.iter().flat_map(|(_, trace)| &trace.steps).flat_map(|step| &step.terms);
    assert!(terms.all(|(span, _)| !scope.text_of(*span).is_empty()));
    let mut outcome = universe.step(1, &Interrupt::new());
    // A trace walks the tree and a step works on rows, so each checks the other.
    if !are_statements {
        assert_eq!(outcome.is_err(), traces.iter().any(|(_, trace)| trace.fault.is_some()));
        for (at, trace) in traces.iter().filter(|_| outcome.is_ok()) {
            let Some(Value::Number(u)) = trace.steps.last().unwrap().value else { panic!("{trace:?}") };
            assert_eq!((universe.get(*at), universe.field(0, *at)), (trace.next, flushed(u as f32)), "at {at:?}");
        }
    }
    outcome = outcome.and_then(|()| universe.step(1, &Interrupt::new()));
    match outcome {
        Err(WorldError::Fault(fault)) => is_well_put(&scope.explain(&fault)),
        outcome => outcome.unwrap(),
    }
    Ok(())
}

/// Runs a text as a setup or as a measure.
fn run_once(text: &str, are_statements: bool, border: Border) -> Result<(), Diagnostic> {
    let mut world = World::new(border);
    if are_statements { world.set_up(text) } else { world.value(&format!("mean({text})"), None).map(drop) }
}

fn cases() -> u64 {
    std::env::var("LIFE_FORMULA_CASES").map_or(500, |cases| cases.parse().unwrap())
}

#[test]
fn random_texts_compile_or_are_refused_with_a_place() {
    let mut failures = Vec::new();
    for seed in 0..cases() {
        let mut random = SmallRng::seed_from_u64(seed);
        let (are_statements, border) = (seed % 3 == 0, if seed % 2 == 0 { Border::Loop } else { Border::Closed });
        let sound = expand(&GRAMMAR, if are_statements { "S" } else { "N" }, random.random_range(1..5), &mut random);
        let broken = damaged(&sound, &mut random);
        let outcome = std::panic::catch_unwind(|| {
            run(&sound, are_statements, border).unwrap_or_else(|error| panic!("{error}"));
            let others = [run, run_once].map(|run| run(&broken, are_statements, border));
            others
                .iter()
                .chain([&run_once(&sound, are_statements, border)])
                .filter_map(|it| it.as_ref().err())
                .for_each(is_well_put);
        });
        failures.extend(outcome.is_err().then(|| format!("seed {seed}:\n{sound}\n{broken}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn random_statements_of_agents_compile_or_are_refused_with_a_place() {
    let setup = "scatter(rabbit, 5); scatter(fox, 4) { friend = pick(agents); leader = self }";
    let (scope, mut failures) = (species::scope(), Vec::new());
    for seed in 0..cases() {
        let mut random = SmallRng::seed_from_u64(seed);
        let sound = expand(&OF_AGENTS, "S", random.random_range(1..5), &mut random);
        let broken = damaged(&sound, &mut random);
        let outcome = std::panic::catch_unwind(|| {
            let mut town = Town::new(scope.clone(), setup);
            town.compile(&sound, Context::Agent(FOX)).unwrap_or_else(|error| panic!("{error}"));
            for context in [Context::Agent(FOX), Context::Together(FOX), Context::Agent(FOX + 1), Context::Setup] {
                [&sound, &broken]
                    .iter()
                    .filter_map(|text| town.run(text, context).err())
                    .for_each(|it| is_well_put(&it));
            }
            // As a rule is first compiled, with no species.
            let text = Text::alone("test", &format!("ask(fox here) {{ {sound} }}"));
            crate::world::scope().statements(&text, Context::Cell).err().iter().for_each(is_well_put);
        });
        failures.extend(outcome.is_err().then(|| format!("seed {seed}:\n{sound}\n{broken}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
