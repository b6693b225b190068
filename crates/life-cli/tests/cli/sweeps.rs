//! The options of `life sweep`.

use crate::sandbox::{Sandbox, column};

#[test]
fn a_mean_is_that_of_the_series_after_the_burn_in_and_seeds_can_be_added() {
    let sandbox = Sandbox::new();
    let sweep =
        "sweep ising --size 8x8 --vary temperature=3 --gen 25 --burn-in 10 --every 10 --out a.csv --series s.csv";
    sandbox.life(sweep).succeeds();
    assert_eq!(column(&sandbox.read("s.csv"), "generation"), ["0", "10", "20", "25"]);
    let number = |field: &String| field.parse::<f64>().unwrap();
    let sum: f64 = column(&sandbox.read("s.csv"), "magnetisation")[1..].iter().map(number).sum();
    assert!((number(&column(&sandbox.read("a.csv"), "mean_magnetisation")[0]) - sum / 3.0).abs() < 1e-7);
    assert!(sandbox.life(&format!("{sweep} --seeds 3")).err.contains("1 of 3 runs are already done"));
    sandbox.life(&format!("{sweep} --seeds 2")).fails(1, "a.csv:4:");
    let fewer = sandbox.life(&format!("{} --seeds 2 --reuse a.csv --reuse s.csv", sweep.replace(".csv", "2.csv")));
    assert!(fewer.err.contains("2 of 2 runs are already done"), "{fewer:?}");
}

#[test]
fn a_models_parameter_wins_over_every_built_in_name() {
    let sandbox = Sandbox::new();
    for name in ["density", "random", "size", "border", "rule", "seed", "seeds"] {
        let params = format!(r#"{{"{name}": (value: 2, min: 0, max: 9)}}"#);
        sandbox.write(
            "m.ron",
            format!(r#"(size: (4, 4), params: {params}, rule: "B3/S23", measures: {{"m": "{name}"}})"#),
        );
        let outcome = sandbox.life(&format!("sweep m.ron --vary {name}=3:7:4 --gen 0 --threads 1"));
        assert_eq!(outcome.err, "");
        assert_eq!(
            (column(&outcome.out, "final_m"), column(&outcome.out, "seed")),
            (vec!["3".into(), "7".into()], vec!["1".to_owned(); 2])
        );
        if name == "size" {
            let both = sandbox.life("sweep m.ron --vary world.size=2x3 --vary size=5 --gen 0");
            assert!(
                both.err.is_empty()
                    && both.out.contains("\n1,2x3,5,1,")
                    && both.out.contains("--size 2x3 --set size=5")
            );
        }
    }
    sandbox.life("sweep ising --vary density=2 --gen 0").fails(2, "from 0 to 1");
}

#[test]
fn slips_are_refused_before_any_run() {
    let sandbox = Sandbox::new();
    for (options, code, cause) in [
        ("--vary temperature=1:2:0.001 --heat-map a.png", 1, "limit of 500 values"),
        ("--vary temperature=1:2:0.001 --outcome mean_up --out a.csv", 1, "limit of 500 values"),
        ("--burn-in 2e12", 1, "raise --gen"),
        ("--every 0", 2, "--every"),
        ("--series s.csv", 1, "raise --every"),
        ("--every 1e9 --series -", 1, "ordinary file"),
        ("--every 1e9 --series glider.rle", 1, "other than rows"),
        ("--series a.csv --out ./a.csv", 2, "two things"),
        ("--reuse a.csv --out a.csv", 2, "two things"),
        ("--reuse a.csv", 2, "--out"),
        ("--reuse glider.rle --out b.csv", 1, "other than rows"),
    ] {
        sandbox.life(&format!("sweep ising --size 8x8 --gen 1e12 {options}")).fails(code, cause);
    }
    assert!(!sandbox.path("a.csv").exists() && !sandbox.path("s.csv").exists());
}

#[test]
fn a_heat_map_is_the_same_when_the_rows_go_to_standard_output() {
    let sandbox = Sandbox::new();
    let sweep = "sweep --size 32x32 --vary density=.3,.4 --gen 1e12 --outcome mean_population --threads 1";
    let printed = sandbox.life(&format!("{sweep} --heat-map a.png")).succeeds();
    sandbox.life(&format!("{sweep} --heat-map b.png --out b.csv")).succeeds();
    assert_eq!(printed, sandbox.read("b.csv"));
    assert_eq!(std::fs::read(sandbox.path("a.png")).unwrap(), std::fs::read(sandbox.path("b.png")).unwrap());
}
