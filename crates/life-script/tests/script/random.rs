//! Seeded random scripts give the same worlds and faults with closures and indexes as with the naive tree-walker.
//!
//! `LIFE_FORMULA_CASES` sets how many are tried.

use life_core::{Border, Edges, Topology};
use life_lang::Context;
use rand::prelude::*;

use crate::world::{FOX, PERSON, World};

/// For each capital, what it can stand for: a Number, a number of the member `m` (M), a Distance, a Truth, a Cell, an
/// Agent, a set of cells (Q) or of agents (P), people on a Lattice, and a Statement.
const GRAMMAR: [(char, &str); 10] = [
    (
        'N',
        "energy|kind|seen|mood|alike|average|rate|x|y|heading|id|total|here.u|here.crowded|here.luck|generation|1|2|0.5|-3\
         |(N + N)|(N - N)|(N * N)|(N / N)|(N % 3)|(N ^ 2)|(- N)|sqrt(abs(N))|floor(N)|min(N, N)|(if T then N else N)|random(N, N)\
         |normal(N, 1)|random_int(0, D)|A.energy|A.mood|A.alike|A.y|A.id|pick(agents).fur|C.u|C.x|C.state|C.crowded|dx(A)|dy(C)|A.distance(C)\
         |count(P)|count(Q)|sum(M for m in P)|sum(M for m in P if M > N)|(mean(M for m in P) else N)|(min(M for m in P if m.ill) else N)\
         |count(m in P if not m.ill or M < N and m.kind == 1)|max(M for m in P)\
         |sum(c.u * N for c in Q)|(mean(c.u + c.x for c in Q if T) else N)|count(c in Q if empty(c))|(max(c.u for c in Q) else 0)\
         |count(L)|count(m in L if m.kind == kind)|count(m in L if N != m.kind)|count(m in L if not m.ill)|sum(m.ill for m in L)\
         |(mean(m.kind == kind for m in L) else N)|count(m in L if m.energy == energy)",
    ),
    (
        'M',
        "m.energy|m.kind|m.x|m.heading|dx(m)|m.dy(self)|distance(m)|(m.x * 0.25)|(N - M)|(M + M)|(M - M)|(M * M)|(M / M)|(- M)|abs(M)\
         |max(M, M)|(if M < M then M else M)|(if M >= 1 or m.ill then M else M)|(if M > M then 1 else M)|m.mood|(M + dx(C))",
    ),
    ('D', "0|1|1.5|2|3|5|20|-1|energy"),
    (
        'T',
        "ill|true|chance(0.5)|(energy > 2)|(N < N)|(N >= N)|(N == N)|(N != N)|(not (N <= N))|(T and T)|(T or T)|(not T)|(A == A)|(A != nobody)\
         |(C == C)|(A.species == rabbit)|A.ill|chance(N)|empty(C)|inside(C)|any(P)|any(m in P if M > N)|all(m in L if m.ill)|any(L)",
    ),
    (
        'C',
        "here|den|at(1, -1)|ahead(1)|at(N, N)|cell(N, 1)|A.ahead(D, N)|A.here|A.den|pick(Q)|pick(c in Q if T)|best(c in Q by c.u, N)\
         |pick(c in cells if empty(c))|(if T then C else home)|pick(cells)",
    ),
    (
        'A',
        "self|friend|pick(fox)|pick(agents)|(if nearest == nobody then self else nearest)|A.friend|pick(P)|pick(m in P if M > N)\
         |best(m in P by m.kind, M)|(if T then leader else A)",
    ),
    ('Q', "neighbours|line|wide|cells within 2|A.cells within D|C.cells within D|C.neighbours|A.line"),
    (
        'P',
        "fox|agents|rabbit here|person within 4|agents within 3|L|A.agents here|fox on C|agents on Q|fox within D|C.agents within D",
    ),
    ('L', "person on neighbours|person on wide|person on line|person on C.neighbours|A.person on wide"),
    (
        'S',
        "energy -= 1|forward(1)|move_to(pick(neighbours))|kind = 1|hatch() { forward(1) }|if chance(0.2) { die() }|energy += N|energy = N|energy /= N|kind = N|ill = T\
         |forward(N)|turn(N)|move(N, N)|move_to(C)|move_to(A)|face(A)|face(C)|face(N, N)|x = N|A.heading += N|A.energy = N|A.kind = 2\
         |friend = A|den = C|leader = A|home = C|total += N|C.u += N|C.state = tree|C.state = N|swap(A)|kill(A)|A.forward(1)|C.hatch(rabbit)\
         |A.hatch(person) { forward(1) }|A.become(rabbit)|become(person) { S }|hatch() { S; move(0, 1) }|scatter(person, 2) { S }|ask(A) { S }\
         |ask(fox within 2) { S }|ask(m in P if M > N) { S }|ask(Q) { u += luck }|for m in P { m.turn(M); S }|for c in Q if T { c.u = N }\
         |let o = A; S; energy = o.energy|let n = N; S; energy = n|let p = C; S; move_to(p)\
         |S\nS|S\nS\nS|if T { S } else { S }|if T { S }|repeat 2 { S }|repeat 3 while energy < 3 { S }",
    ),
];

/// A pattern with its capitals replaced. `names` counts the variables, each of which gets a name of its own.
fn expand(pattern: &str, depth: u32, random: &mut SmallRng, (names, member): (&mut u32, u32)) -> String {
    *names += 1;
    let (own, mut text) = (*names, String::new());
    let member = if pattern.contains("m in") { own } else { member };
    for piece in pattern.split_inclusive(|letter: char| !letter.is_alphanumeric()) {
        let (word, rest) = piece.split_at(piece.trim_end_matches(|letter: char| !letter.is_alphanumeric()).len());
        text += &match GRAMMAR.iter().find(|(capital, _)| word == capital.to_string()) {
            Some((_, choices)) => {
                let choices = choices.split('|').filter(|choice| depth > 0 || !choice.contains(char::is_uppercase));
                expand(choices.choose(random).unwrap(), depth.saturating_sub(1), random, (names, member))
            }
            None if word == "m" => format!("m{member}"),
            None if ["c", "n", "o", "p"].contains(&word) => format!("{word}{own}"),
            None => word.to_owned(),
        };
        text += rest;
    }
    text
}

/// Worlds of every shape, some so full that random cells are seldom free, and some so empty that squares share lists.
fn worlds() -> Vec<World> {
    let klein = Border::Klein { twisted: Edges::Horizontal, shifted: false };
    let shapes = [
        (Some(12), Some(9), Border::Loop),
        (Some(13), Some(8), Border::Closed),
        (Some(7), Some(7), Border::Loop),
        (Some(2), Some(3), Border::Loop),
        (Some(10), Some(8), klein),
        (Some(70), Some(60), Border::Loop),
        (None, Some(9), Border::Loop),
        (None, None, Border::Closed),
    ];
    let setup = "
        repeat 18 { cell(random_int(-6, 6), random_int(-4, 4)).hatch(fox) { forward(random(0, 1)) } }
        repeat 12 { cell(random_int(-6, 6), random_int(-4, 4)).hatch(rabbit) }
        repeat 90 { cell(random_int(-6, 6), random_int(-4, 4)).hatch(person) }
        ask(agents) { friend = pick(agents); leader = self; home = here; here.u = energy }";
    let set_up = |(width, height, border)| {
        let mut world = World::new(Topology::new(width, height, border).unwrap());
        world.run(setup, Context::Setup).unwrap();
        world
    };
    shapes.map(set_up).into()
}

/// Runs so many scripts from a pattern in one generation, in both ways, for each seed.
fn compare(pattern: &str, count: usize) {
    let cases = std::env::var("LIFE_FORMULA_CASES").map_or(1000, |cases| cases.parse().unwrap());
    let (worlds, mut whole) = (worlds(), 0);
    for seed in 0..cases {
        let mut random = SmallRng::seed_from_u64(seed);
        let (mut quick, mut texts, mut scripts) = (worlds.choose(&mut random).unwrap().clone(), Vec::new(), Vec::new());
        (quick.seed, quick.max_work) = (seed, *[2e5, 2e5, 2e5, 500.0].choose(&mut random).unwrap());
        // The language refuses some texts as likely slips, and others as impossible for agents that act together.
        while scripts.len() < count {
            let text = expand(pattern, random.random_range(1..5), &mut random, (&mut 0, 0));
            let species = *[FOX, PERSON].choose(&mut random).unwrap();
            let context = if random.random_bool(0.3) { Context::Together(species) } else { Context::Agent(species) };
            if let Ok(script) = quick.script(&text, context) {
                texts.push(format!("{context:?}: {text}"));
                scripts.push(script);
            }
        }
        let mut naive = World::clone(&quick);
        naive.is_naive = true;
        let outcome = naive.run_all(&scripts);
        assert_eq!(quick.run_all(&scripts), outcome, "seed {seed}\n{}", texts.join("\n"));
        assert!(quick.state == naive.state, "seed {seed}\n{}", texts.join("\n"));
        whole += u64::from(outcome.is_ok());
    }
    assert!((cases / 3..cases).contains(&whole), "{whole} ran with no fault");
}

#[test]
fn random_statements_do_just_what_the_naive_walker_does() {
    compare("S", 2);
}

#[test]
fn random_formulas_have_the_values_that_the_naive_walker_gives() {
    compare("energy = sin(1000 * N)", 1);
}

/// A random script seldom reads a copy just after the one change that outdates it.
#[test]
fn what_is_copied_for_speed_follows_every_change() {
    let texts = [
        "kind = (kind + count(p in person on neighbours if p.kind == kind)) % 3",
        "if count(p in person on neighbours if p.kind == kind) < 3 { move_to(pick(c in cells within 3 if empty(c))) }",
        "if count(p in person on neighbours if p.kind == 1) > 1 { die() }",
        "swap(pick(person)); energy = here.x; forward(0.3)",
        "for c in cells { energy += 0.5 }; energy *= 2",
        "let me = self; me.energy += 1; me.turn(70); me.forward(1); energy *= here.x; forward(1)",
        "energy = count(agents within 2); pick(fox).move_to(self); energy += 10 * count(agents within 2)",
        "energy = average; pick(fox).energy += 1; energy += average",
    ];
    for (mut quick, text) in worlds().into_iter().flat_map(|world| texts.map(|text| (world.clone(), text))) {
        let mut naive = World::clone(&quick);
        naive.is_naive = true;
        let outcomes = [&mut quick, &mut naive].map(|world| world.run(text, Context::Agent(PERSON)));
        assert!(outcomes == [Ok(()), Ok(())] && quick.state == naive.state, "{text}: {outcomes:?}");
    }
}

#[test]
fn measures_have_the_values_that_the_naive_walker_gives() {
    let measures = [
        "mean(a.alike + a.seen * a.average for a in agents)",
        "count(a in agents if a.energy > mean(b.energy for b in agents))",
        "sum(sum(a.x * b.energy for b in rabbit) for a in fox)",
        "gini(p.energy for p in person) + deviation(f.heading for f in fox if f.ill)",
        "any(a in agents if a.den == a.friend.here)",
    ];
    for (mut quick, measure) in worlds().into_iter().flat_map(|world| measures.map(|measure| (world.clone(), measure)))
    {
        let mut naive = World::clone(&quick);
        naive.is_naive = true;
        assert_eq!(quick.measure(measure).unwrap().to_bits(), naive.measure(measure).unwrap().to_bits(), "{measure}");
    }
}

#[test]
fn only_a_closed_edge_has_an_outside_even_in_an_endless_world() {
    let mut strip = World::new(Topology::new(None, Some(9), Border::Closed).unwrap());
    assert_eq!(strip.measure("inside(cell(1e9, 4)) and not inside(cell(0, 5))"), Ok(1.0));
}

#[test]
fn a_script_too_long_for_closures_runs_to_its_end() {
    let mut world = World::square(5, "scatter(fox, 3) { energy = 0 }");
    world.run(&"energy += 1 + kind - kind\n".repeat(700), Context::Agent(FOX)).unwrap();
    assert_eq!(world.measure("sum(f.energy for f in fox)"), Ok(3.0 * 700.0));
}
