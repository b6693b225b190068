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

#[test]
fn input_files_count_whole_whatever_the_sizes_and_line_ends() {
    let home = Home::new();
    let model = r#"(size: (2, 2), rule: (fields: {"u": (next: "u")}), measures: {"m": "sum(u)"})"#;
    let with_field = |field: &str| {
        let mut sweep = home.sweep(1, &["size=2x4"]);
        (sweep.world.file, sweep.world.fields) =
            (Some(home.write("m.ron", model)), vec![("u".into(), home.write("u.csv", field))]);
        home.run_into("a.csv", sweep)
    };
    assert_eq!(with_field("0,0\n0,0\n0,0\n0,0\n"), Ok(1));
    assert_eq!(with_field("\u{feff}0,0\r\n0,0\r\n0,0\r\n0,0\r\n"), Ok(0));
    assert!(with_field("1,0\n0,0\n0,0\n0,0\n").is_err());

    // This world does not open without one of the sizes.
    let forest = |rule: &str, sizes| {
        let mut sweep = home.sweep(1, &[sizes]);
        (sweep.world.file, sweep.world.rule) = (Some(home.write("p.rle", "3o!")), Some(rule.into()));
        home.run_into("b.csv", sweep)
    };
    assert_eq!([forest("forest-fire", "size=8x8"), forest("forest-fire", "size=9x9,8x8")], [Ok(1), Ok(1)]);
    assert!(forest("forest-fire:P9,9", "size=9x9,8x8").is_err());
}

#[test]
fn columns_come_and_go_only_with_rules() {
    let home = Home::new();
    let sweep = |rules| soups(&home, &[rules, "density=0.5"], 1, 2);
    home.run_with_series("old", sweep("rule=B3/S23,B2/S/C3"), &[]).unwrap();
    home.run_with_series("whole", sweep("rule=B36/S23,B3/S23"), &[]).unwrap();
    assert_eq!(home.run_with_series("new", sweep("rule=B36/S23,B3/S23"), &["old.csv", "old-series.csv"]), Ok(2));
    assert_eq!(home.read_with_series("new"), home.read_with_series("whole"));

    let edited = |edit: &dyn Fn(&mut Vec<&str>)| {
        let row = |row: &str| {
            let mut fields = row.split(',').collect();
            edit(&mut fields);
            fields.join(",") + "\n"
        };
        home.write("edited.csv", &home.read("whole.csv").lines().map(row).collect::<String>());
        home.run_into("edited.csv", sweep("rule=B36/S23,B3/S23")).unwrap_err().message().to_owned()
    };
    assert_eq!(edited(&|fields| _ = fields.remove(5)), "this row lacks the column `mean_population`");
    assert!(edited(&|fields| fields.insert(5, "notes")).contains("would be lost"));
}

#[test]
fn a_row_of_another_sweep_is_not_merged() {
    let home = Home::new();
    let sweep = |index| shard(soups(&home, &["rule=B3/S23,B2/S", "density=0.5"], 1, 2), index, 2);
    let mut longer = sweep(2);
    longer.generations += 1;
    for (name, sweep) in [("1.csv", sweep(1)), ("2.csv", sweep(2)), ("other.csv", longer)] {
        home.run_into(name, sweep).unwrap();
    }
    let merged = || merge(&[home.path("1.csv"), home.path("2.csv")]);
    assert_eq!(merged().unwrap().rows().len(), 4);
    let last = |name| home.read(name).lines().last().unwrap().to_owned();
    home.write("2.csv", &home.read("2.csv").replace(&last("2.csv"), &last("other.csv")));
    assert_eq!(merged().unwrap_err().line(), Some(4));
}
