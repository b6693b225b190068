//! Burn-in, samples and skipping, against runs that are stepped one generation at a time.

use life_lab::{Sweep, Table};
use life_sim::source::number_text;
use life_sim::{BorderChoice, Interrupt, Simulation, WorldOptions};

use crate::home::{Home, fields, run};

/// A generation, its live cells and the measure `m`.
type Sample = (u64, u128, Option<f64>);

/// Every generation, and whether the run stopped.
fn plain_run(options: &WorldOptions, generations: u64) -> (Vec<Sample>, bool) {
    let (mut world, interrupt) = (Simulation::open(options).unwrap(), Interrupt::new());
    let sample = |world: &Simulation| {
        let measure = world.measures(&interrupt).0.into_iter().find(|measure| measure.name == "m");
        (world.generation(), world.universe().population(), measure.and_then(|measure| measure.value))
    };
    let mut samples = vec![sample(&world)];
    while samples.len() as u64 <= generations {
        world.step(1, &interrupt).unwrap();
        if world.has_stopped() {
            break;
        }
        samples.push(sample(&world));
    }
    (samples, world.has_stopped())
}

fn assert_moments(table: &Table, name: &str, values: &[f64], case: &str) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let deviation = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
    for (kind, wanted) in [("mean", mean), ("sd", deviation)] {
        let found = fields(table, &format!("{kind}_{name}")).remove(0);
        let is_right =
            found.parse().map_or(values.is_empty(), |it: f64| (it - wanted).abs() <= 1e-7 * wanted.abs() + 1e-9);
        assert!(is_right, "{case}: {kind}_{name} is `{found}`, not {wanted}");
    }
}

fn assert_agrees(home: &Home, sweep: &Sweep) {
    let (plan, case) = (sweep.clone().plan().unwrap(), format!("{sweep:?}"));
    let (all, has_stopped) = plain_run(&plan.options(1).unwrap(), sweep.generations);
    let (table, &(end, population, measure)) = (run(&plan), all.last().unwrap());
    let is_sample = |sample: &&Sample| sample.0.is_multiple_of(sweep.every) || sample.0 == end;
    let counted = || all.iter().filter(is_sample).filter(|sample| Some(sample.0) >= sweep.burn_in);
    assert_moments(&table, "population", &Vec::from_iter(counted().map(|sample| sample.1 as f64)), &case);
    let died = all.iter().rposition(|sample| sample.1 > 0).filter(|_| population == 0);
    let died = died.map(|alive| (alive + 1).to_string()).unwrap_or_default();
    assert_eq!(fields(&table, "final_population extinct_population"), [format!("{population}|{died}")], "{case}");
    if !sweep.world.measures.is_empty() {
        assert_moments(&table, "m", &Vec::from_iter(counted().filter_map(|sample| sample.2)), &case);
        assert_eq!(fields(&table, "final_m"), [measure.map(number_text).unwrap_or_default()], "{case}");
    }
    if table.column("stopped_at").is_ok() {
        assert_eq!(fields(&table, "stopped_at"), [if has_stopped { end.to_string() } else { String::new() }], "{case}");
    }

    ["a.csv", "a-series.csv"].into_iter().for_each(|name| _ = home.write(name, ""));
    home.run_with_series("a", sweep.clone(), &[]).unwrap();
    assert_eq!(home.read("a.csv"), table.to_csv(), "{case}");
    let row = |sample: &Sample| format!("{}|{}|{}", sample.0, sample.1, u8::from(sample.0 == end));
    let series = fields(&Table::read(&home.path("a-series.csv")).unwrap(), "generation population is_last");
    assert!(series == Vec::from_iter(all.iter().filter(is_sample).map(row)), "{case}");
}

#[test]
fn rows_and_series_are_those_of_plain_runs() {
    let (home, mut state) = (Home::new(), 18u64);
    let mut below = |limit: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % limit
    };
    // Among them are a rule that flashes, one that grows back by chance, and one that dies out by chance.
    let fading = r#"(states: 2, next: "state == 1 and chance(0.98)")"#;
    let fading = home.write("fading.ron", fading).to_string_lossy().into_owned();
    let rules = ["B3/S23", "B36/S125", "B0/S", "B2/S/C3", "B1/S", "forest-fire", &fading];
    let measures = ["mean(c.x for c in cells if c.state == 1)", "count(1) / 7", "generation % 7"];
    let stops = ["count(1) == 0", "count(1) > 900", "generation == 700", "count(1) < 9"];
    for case in 0..70 {
        let mut sweep = home.sweep(below(1500), &[]);
        sweep.world.rule = Some(rules[case % rules.len()].into());
        (sweep.world.size, sweep.world.random) =
            (Some((4 + below(6) as u32, 5)), Some([0.0, 0.3, 0.5][below(3) as usize]));
        (sweep.world.border, sweep.world.seed) = ((below(2) == 0).then_some(BorderChoice::Closed), Some(below(1000)));
        sweep.world.measures.extend(measures.get(below(4) as usize).map(|&it| ("m".into(), it.into())));
        sweep.world.stop.extend(stops.get(below(8) as usize).map(|&stop| stop.into()));
        sweep.burn_in = Some(below(3) * below(sweep.generations / 2 + 1));
        sweep.every = [1, 2, 7, 120, 250, 2000][below(6) as usize];
        assert_agrees(&home, &sweep);
    }
}

#[test]
fn objects_that_fly_apart_are_counted_as_in_a_plain_run() {
    let home = Home::new();
    let mut sweep = home.sweep(33_001, &[]);
    // A lightweight spaceship flies away from an oscillator.
    sweep.world.file = Some(home.write("start.rle", "bo2bo25b10o$o$o3bo$4o!"));
    (sweep.burn_in, sweep.every) = (Some(5), 7);
    assert_agrees(&home, &sweep);
}

#[test]
fn a_settled_run_of_any_length_ends() {
    let home = Home::new();
    let far = |rle: &str, change: &dyn Fn(&mut Sweep)| {
        let mut sweep = home.sweep(10u64.pow(12), &[]);
        sweep.world.file = Some(home.write("start.rle", rle));
        change(&mut sweep);
        fields(&run(&sweep.plan().unwrap()), "final_population mean_population extinct_population settled_at period")
    };
    let (beacon, r_pentomino, diehard) = ("2o$2o$2b2o$2b2o!", "b2o$2o$bo!", "6bo$2o$bo3b3o!");
    assert_eq!(far(beacon, &|_| {}), ["8|7||0|2"]);
    assert_eq!(far(beacon, &|sweep| sweep.every = 2), ["8|8||0|2"]);
    assert_eq!(far(beacon, &|sweep| sweep.world.stop = vec!["count(1) == 7".into()]), ["8|7||0|2"]);
    assert_eq!(far("bo$2bo$3o!", &|sweep| sweep.world.size = Some((31, 29))), ["5|5||0|4"]);
    assert_eq!(far(r_pentomino, &|_| {}), ["116|116||1103|4"]);
    assert_eq!(far(r_pentomino, &|sweep| (sweep.every, sweep.burn_in) = (10u64.pow(11), Some(1))), ["116|116||1103|4"]);
    // A glider hits a block just as the search for objects that fly apart ends.
    assert_eq!(far("$obo$b2o$bo1225$1225b2o$1225b2o!", &|_| {})[0].split('|').nth(2), Some("4920"));
    assert_eq!(far(diehard, &|sweep| sweep.burn_in = Some(10u64.pow(11))), ["0|0|130|130|1"]);
}

#[test]
fn a_gun_is_followed_far_at_a_wide_sampling() {
    let home = Home::new();
    let mut sweep = home.sweep(3 * 10u64.pow(9), &[]);
    (sweep.world.file, sweep.every) = (Some("gosper-glider-gun".into()), 3 * 10u64.pow(6));
    // It has 36 cells, and adds a glider of 5 every 30 generations.
    assert_eq!(fields(&run(&sweep.plan().unwrap()), "final_population settled_at"), ["500000036|"]);
}

#[test]
fn agents_die_out_on_the_same_date_at_any_sampling() {
    let home = Home::new();
    let dates = |every| {
        let mut sweep = home.pasture();
        sweep.every = every;
        fields(&run(&sweep.plan().unwrap()), "final_sheep extinct_sheep extinct_wolf all_survive")
    };
    assert!(dates(1).iter().any(|row| row.starts_with("0|")));
    assert_eq!(dates(1), dates(50));
}

#[test]
fn a_measure_that_goes_wrong_fails_a_run_only_after_the_burn_in() {
    let home = Home::new();
    let error = |name: &str, burn_in| {
        let mut sweep = home.sweep(3, &[]);
        (sweep.world.size, sweep.burn_in) = (Some((4, 4)), Some(burn_in));
        sweep.world.measures = vec![("m".into(), "cell(sqrt(generation - 2), 0).state".into())];
        home.run_with_series(name, sweep, &[]).unwrap();
        fields(&Table::read(&home.path(&format!("{name}.csv"))).unwrap(), "error").remove(0)
    };
    assert!(!error("early", 1).is_empty());
    assert_eq!(error("late", 2), "");
}
