//! Carrying a sweep on, with the same values and seeds or with more.

use life_lab::{Sweep, Table, merge};

use crate::home::{Home, fields};

fn soups(home: &Home, axes: &[&str], first_seed: u64, seeds: u64) -> Sweep {
    let mut sweep = home.sweep(9, axes);
    (sweep.world.size, sweep.world.seed, sweep.seeds, sweep.every) = (Some((6, 6)), Some(first_seed), seeds, 4);
    sweep
}

fn shard(mut sweep: Sweep, index: u64, count: u64) -> Sweep {
    sweep.shard = Some(format!("{index}/{count}").parse().unwrap());
    sweep
}

#[test]
fn more_seeds_values_and_rules_cost_only_their_runs_and_give_the_bytes_of_one_sweep() {
    let home = Home::new();
    let steps = [
        (["rule=B3/S23", "density=0.3,0.5"], 5, 2, 4),
        (["rule=B3/S23", "density=0.3,0.5"], 5, 3, 2),
        (["rule=B3/S23", "density=0.5,0.1,0.3"], 4, 4, 6),
        (["rule=B2/S/C3,B3/S23", "density=0.5,0.1,0.3"], 4, 4, 12),
        (["rule=B2/S/C3,B3/S23", "density=0.5,0.1,0.3,0.1"], 4, 4, 8),
        (["rule=B2/S/C3,B3/S23", "density=0.5,0.1,0.3,0.1"], 4, 4, 0),
    ];
    for (step, (axes, first_seed, seeds, new_runs)) in steps.into_iter().enumerate() {
        let sweep = soups(&home, &axes, first_seed, seeds);
        assert_eq!(home.run_with_series("grown", sweep.clone(), &[]), Ok(new_runs), "step {step}");
        home.run_with_series(&step.to_string(), sweep, &[]).unwrap();
        assert_eq!(home.read_with_series("grown"), home.read_with_series(&step.to_string()));
    }
}

#[test]
fn no_row_is_lost_to_fewer_values_or_mixed_with_other_runs() {
    let home = Home::new();
    let start = home.write("start.rle", "3o!");
    let sweep = |axis, seeds| {
        let mut sweep = soups(&home, &[axis], 1, seeds);
        sweep.world.file = Some(start.clone());
        sweep
    };
    home.run_with_series("a", sweep("size=6x6,7x7", 2), &[]).unwrap();
    let before = home.read_with_series("a");
    let refusal = |sweep| {
        let error = home.run_with_series("a", sweep, &[]).unwrap_err();
        assert_eq!(home.read_with_series("a"), before);
        (error.line(), error.message().to_owned())
    };
    let lacking = "this run has a value or a seed that the sweep lacks".to_owned();
    assert_eq!(refusal(sweep("size=6x6,8x8", 2)), (Some(4), lacking.clone()));
    assert_eq!(refusal(sweep("size=6x6,7x7", 1)), (Some(3), lacking));
    let changes: [&dyn Fn(&mut Sweep); 5] = [
        &|sweep| sweep.every = 3,
        &|sweep| sweep.burn_in = Some(1),
        &|sweep| sweep.world.rule = Some("B36/S23".into()),
        &|sweep| sweep.axes.push("border=loop".parse().unwrap()),
        &|_| _ = home.write("start.rle", "4o!"),
    ];
    for change in changes {
        let mut other = sweep("size=6x6,7x7", 3);
        change(&mut other);
        assert!(refusal(other).1.contains("other than rows of this sweep"));
    }
}

#[test]
fn a_series_cut_anywhere_resumes_to_the_same_bytes() {
    let home = Home::new();
    let sweep = || soups(&home, &["density=0.3,0.5"], 1, 2);
    home.run_with_series("whole", sweep(), &[]).unwrap();
    let [table, series] = home.read_with_series("whole");
    for length in (0..series.len()).step_by(23) {
        home.write("cut.csv", &table);
        home.write("cut-series.csv", &series[..length]);
        let kept =
            series[..length].split_inclusive('\n').filter(|row| row.contains(",1,h") && row.ends_with('\n')).count();
        assert_eq!(home.run_with_series("cut", sweep(), &[]), Ok(4 - kept));
        assert_eq!(home.read_with_series("cut"), [table.clone(), series.clone()]);
    }
}

#[test]
fn files_in_another_order_and_with_other_line_ends_resume() {
    let home = Home::new();
    let sweep = || soups(&home, &["density=0.3,0.5"], 1, 6);
    home.run_with_series("whole", sweep(), &[]).unwrap();
    let whole = home.read_with_series("whole");
    for (name, text, rows_per_run) in [("a.csv", &whole[0], 1), ("a-series.csv", &whole[1], 4)] {
        let lines: Vec<&str> = text.lines().collect();
        let rows: Vec<&str> = lines[1..].chunks(rows_per_run).rev().skip(1).flatten().copied().collect();
        home.write(name, &format!("\u{feff}{}\r\n{}\r\n", lines[0], rows.join("\r\n")));
    }
    assert_eq!(home.run_with_series("a", sweep(), &[]), Ok(1));
    assert_eq!(home.read_with_series("a"), whole);
}

#[test]
fn shards_merge_their_series_and_take_more_seeds_from_the_merged_files() {
    let home = Home::new();
    let sweep = |seeds| soups(&home, &["density=0.3,0.5"], 1, seeds);
    let merged = |name: &str, ending: &str| merge(&[1, 2, 3].map(|index| home.path(&format!("{name}{index}{ending}"))));
    for (name, seeds, reused, new_runs) in [("old", 2, &[][..], 4), ("new", 4, &["old.csv", "old-series.csv"], 4)] {
        let one =
            |index| home.run_with_series(&format!("{name}{index}"), shard(sweep(seeds), index, 3), reused).unwrap();
        assert_eq!((1..=3).map(one).sum::<usize>(), new_runs);
        home.run_with_series(name, sweep(seeds), &[]).unwrap();
        assert_eq!([".csv", "-series.csv"].map(|it| merged(name, it).unwrap().to_csv()), home.read_with_series(name));
    }
    let moved = home.run_with_series("old1", shard(sweep(4), 1, 3), &[]).unwrap_err();
    assert!(moved.help().unwrap().contains("--reuse"), "{moved}");
    let text = home.read("new1-series.csv");
    home.write("new1-series.csv", &text[..=text.trim_end().rfind('\n').unwrap()]);
    assert_eq!(merged("new", "-series.csv").unwrap_err().message(), "shard 1/3 has 2 of its 3 runs");
}

#[test]
fn a_table_of_the_first_release_resumes() {
    let home = Home::new();
    home.write("old.csv", include_str!("released-sweep.csv"));
    let mut sweep = soups(&home, &["density=0.3,0.5"], 1, 2);
    sweep.every = 1;
    assert_eq!(home.run_into("old.csv", sweep.clone()), Ok(1));
    home.run_into("new.csv", sweep).unwrap();
    let results = |name| fields(&Table::read(&home.path(name)).unwrap(), "run mean_population settled_at plan");
    assert_eq!(results("old.csv"), results("new.csv"));
}
