use life_lab::{HeatMap, Journal, Table, merge};
use life_sim::{BorderChoice, Interrupt, Simulation};

use crate::home::{Home, fields, run};

#[test]
fn each_row_is_what_its_reopened_run_does() {
    let home = Home::new();
    let plan = home.pasture().plan().unwrap();
    let table = run(&plan);
    assert_eq!(fields(&table, "run density wolf.birth_chance seed")[5..8], ["6|0|0.1|2", "7|0.5|0|1", "8|0.5|0|2"]);
    for (run, row) in (1..).zip(fields(&table, "final_grass final_sheep final_wolf extinct_sheep")) {
        let mut simulation = Simulation::open(&plan.options(run).unwrap()).unwrap();
        let (mut sheep, mut extinct) = (80, None);
        for generation in 1..=80 {
            simulation.step(1, &Interrupt::new()).unwrap();
            sheep += simulation.counts()[2];
            extinct = extinct.or((simulation.counts()[2] == 0).then(|| generation.to_string()));
        }
        let counts = simulation.counts();
        assert_eq!(row, format!("{}|{}|{}|{}", counts[1], counts[2], counts[3], extinct.unwrap_or_default()));
        let mean: f64 = fields(&table, "mean_sheep")[run as usize - 1].parse().unwrap();
        assert!((mean - sheep as f64 / 81.0).abs() < 1e-4);
    }
    assert_eq!(fields(&table, "all_survive")[..6], ["0"; 6]);
    assert!(fields(&table, "all_survive").contains(&"1".to_owned()));
}

#[test]
fn extinction_and_settling_are_dated_exactly() {
    let home = Home::new();
    let dates = |rle: &str, generations| {
        let mut sweep = home.sweep(generations, &[]);
        sweep.world.file = Some(home.write("start.rle", rle));
        fields(&run(&sweep.plan().unwrap()), "final_population extinct_population settled_at period").remove(0)
    };
    assert_eq!(dates("6bo$2o$bo3b3o!", 200), "0|130|130|1");
    assert_eq!(dates("3o$bo!", 9), "12||9|2");
    assert_eq!(dates("3o$bo!", 8), "20|||");
    assert_eq!(dates("b2o$2o$bo!", 1200), "116||1103|4");
    assert!(dates("b2o$2o$bo!", 1000).ends_with("|||"));
}

#[test]
fn rules_with_different_states_share_a_table() {
    let home = Home::new();
    let mut sweep = home.sweep(0, &["rule=meadow", "rule=forest-fire"]);
    (sweep.world.size, sweep.world.random) = (Some((4, 4)), Some(0.0));
    assert_eq!(fields(&run(&sweep.plan().unwrap()), "rule final_bare final_ground"), ["meadow|16|", "forest-fire||16"]);
}

#[test]
fn a_slip_in_any_value_shows_before_the_runs_and_a_failed_run_gets_a_row() {
    let home = Home::new();
    let mut sweep = home.pasture();
    sweep.axes.push("wolf.birth_chance=2".parse().unwrap());
    assert!(sweep.plan().err().unwrap().message().contains("from 0 to 1"));
    assert!(home.sweep(1, &["a=1:1e4:1", "b=1:1e4:1"]).plan().err().unwrap().message().contains("limit of 1000000"));

    let mut sweep = home.sweep(1, &["rule=B3/S23,B0/S/C3", "border=loop,none"]);
    (sweep.world.size, sweep.world.border) = (Some((4, 4)), Some(BorderChoice::Closed));
    let errors = fields(&run(&sweep.plan().unwrap()), "error");
    assert!(errors[..3] == ["", "", ""] && errors[3].contains("empty space"), "{errors:?}");
}

#[test]
fn a_file_cut_anywhere_resumes_to_the_same_bytes() {
    let home = Home::new();
    assert_eq!(home.run_into("whole.csv", home.pasture()).unwrap(), 12);
    let whole = home.read("whole.csv");
    for length in [0, 10, whole.find('\n').unwrap() + 9, whole.len() / 2, whole.len() - 1, whole.len()] {
        home.write("cut.csv", &whole[..length]);
        let kept = whole[..length].matches('\n').count().saturating_sub(1);
        assert_eq!(home.run_into("cut.csv", home.pasture()).unwrap(), 12 - kept);
        assert_eq!(home.read("cut.csv"), whole);
    }
}

#[test]
fn a_file_that_is_not_this_sweeps_is_left_alone() {
    let home = Home::new();
    let mut longer = home.pasture();
    longer.generations += 1;
    home.run_into("other.csv", longer).unwrap();
    home.write("notes.csv", "my notes");
    for name in ["other.csv", "notes.csv"] {
        let before = home.read(name);
        assert!(home.run_into(name, home.pasture()).unwrap_err().message().contains("other than rows of this sweep"));
        assert_eq!(home.read(name), before);
    }
    let _writing = Journal::open(&home.path("busy.csv"), &home.pasture().plan().unwrap()).unwrap();
    assert!(home.run_into("busy.csv", home.pasture()).unwrap_err().message().contains("another sweep"));
}

#[test]
fn editing_a_species_during_a_sweep_stops_it() {
    let home = Home::new();
    let mut sweep = home.pasture();
    sweep.world.species = vec![home.write("hare.ron", r#"(name: "hare", lifespan: 5)"#).to_string_lossy().into()];
    let plan = sweep.plan().unwrap();
    for text in [r#"(name: "hare", lifespan: 6)"#, "(name:"] {
        home.write("hare.ron", text);
        let error = plan.run(&mut Journal::in_memory(&plan), &Interrupt::new(), |_| Ok(())).unwrap_err();
        assert!(error.message().contains("changed while it ran"));
    }
}

#[test]
fn shards_merge_into_the_unsharded_table() {
    let home = Home::new();
    home.run_into("whole.csv", home.pasture()).unwrap();
    for count in [5, 13] {
        let shard = |index| {
            let (mut sweep, name) = (home.pasture(), format!("{index}-of-{count}.csv"));
            sweep.shard = Some(format!("{index}/{count}").parse().unwrap());
            home.run_into(&name, sweep).unwrap();
            home.path(&name)
        };
        assert_eq!(merge(&(1..=count).rev().map(shard).collect::<Vec<_>>()).unwrap().to_csv(), home.read("whole.csv"));
    }
    let text = home.read("1-of-5.csv");
    let unfinished = home.write("1-of-5.csv", &text[..text.len() - 1]);
    assert_eq!(merge(&[unfinished]).unwrap_err().message(), "shard 1/5 has 2 of its 3 rows");
}

#[test]
fn a_heat_map_averages_over_seeds_even_after_a_spreadsheet() {
    let home = Home::new();
    let plain = "run,a,b,seed,all_survive\n1,10,x,1,1\n2,10,x,2,0\n3,2,x,1,0.25\n4,2,y,1,1\n5,10,y,1,\n";
    let saved = format!("\u{feff}{}", plain.replace(',', ";").replace('.', ",").replace('\n', "\r\n"));
    for text in [plain, saved.trim_end()] {
        let table = Table::read(&home.write("runs.csv", text)).unwrap();
        let map = HeatMap::new(&table, None, None, None).unwrap();
        assert_eq!(map.to_string(), "mean of all_survive\n    b\n a     x  y\n 2  0.25  1\n10   0.5  -");
        assert!(map.to_png().unwrap().starts_with(b"\x89PNG"));
        assert_eq!(
            HeatMap::new(&table, Some("al_survive"), None, None).unwrap_err().help(),
            Some("did you mean `all_survive`?")
        );
        assert!(HeatMap::new(&table, Some("b"), None, None).unwrap_err().message().contains("not a number"));
    }
    assert_eq!(Table::read(&home.write("ragged.csv", "a,b\n1,2\n3\n")).unwrap_err().line(), Some(3));
}

#[test]
fn a_preview_fails_as_the_finished_tables_heat_map_would() {
    let home = Home::new();
    let fault = |axes: &[&str], seeds, outcome, x| {
        let mut sweep = home.sweep(1, axes);
        (sweep.world.size, sweep.seeds) = (Some((2, 2)), seeds);
        HeatMap::new(&sweep.plan().unwrap().preview(), outcome, x, None).err().map(|error| error.message().to_owned())
    };
    assert_eq!(fault(&["density=0.002:1:0.002", "density=1"], 600, None, None), None);
    assert!(
        fault(&["border=loop,closed", "density=0:1:0.002"], 600, None, None).unwrap().starts_with("density has more")
    );
    assert!(fault(&["density=0,1"], 501, None, Some("seed")).unwrap().starts_with("seed has more"));
    assert!(fault(&["border=loop"], 1, Some("border"), None).unwrap().contains("not a number"));
}
