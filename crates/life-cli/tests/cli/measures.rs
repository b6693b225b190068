use serde_json::json;

use crate::sandbox::Sandbox;

/// Heat that doubles, and is 1 at the origin.
const DOUBLING: &str = r#"(
  size: (3, 2),
  params: {"density": (value: 1, min: 0, max: 1)},
  rule: (fields: {"heat": (next: "2 * heat")}),
  setup: "cell(0, 0).heat = density",
  measures: {"total": "sum(heat)", "far": "mean(c.heat for c in cells if c.x > 9)"},
)"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("doubling.ron", DOUBLING);
    sandbox
}

#[test]
fn measures_and_stops_add_to_any_run() {
    let sandbox = sandbox();
    let plain = sandbox.json("run glider.rle --gen 4");
    assert!(plain.get("measures").is_none() && plain.get("stopped").is_none());
    let glider = sandbox.json("run glider.rle --gen 999 --measure live=count(1) --measure edge=max(x) --stop edge==5");
    assert_eq!((&glider["measures"], &glider["stopped"]), (&json!({"live": 5, "edge": 5}), &json!(true)));
    assert!(glider["generation"].as_u64().unwrap() < 30);

    let model = sandbox.json("run doubling.ron --gen 99 --set density=0.25 --stop total>1 --stats s.csv --every 2");
    assert_eq!((&model["generation"], &model["measures"]), (&json!(3), &json!({"total": 2, "far": null})));
    assert_eq!(sandbox.read("s.csv"), "generation,total,far\n0,0.25,\n2,1,\n3,2,\n");

    sandbox.life("run glider.rle --gen 1 --measure n=cuont(1)").fails(1, "--measure:1:1");
    sandbox.life("run glider.rle --gen 1 --measure count(1)==3").fails(2, "a name and a formula");
    sandbox.life("run glider.rle --gen 1 --measure n=nobody.state").fails(1, "nobody");
}

#[test]
fn a_stop_reads_measures_before_built_ins_and_waits_while_one_has_no_value() {
    let sandbox = sandbox();
    for (options, end) in [
        ("--measure width=max(heat) --stop width>8", 4),
        ("--measure max=mean(x)/0 --stop max(heat)>8", 4),
        ("--stop far!=1", 9),
        ("--stop -total<-3", 2),
    ] {
        assert_eq!(sandbox.json(&format!("run doubling.ron --gen 9 {options}"))["generation"], end, "{options}");
    }
    sandbox.life("run doubling.ron --gen 0 --measure a-b=1 --measure a_b=2").fails(1, "would both be `a_b`");
}

#[test]
fn options_on_a_snapshot_keep_its_fields_and_come_before_new_starts() {
    let sandbox = sandbox();
    sandbox.life("run doubling.ron --gen 3 --out s.ron").succeeds();
    assert_eq!(sandbox.json("run s.ron --gen 0 --random 0")["measures"]["total"], 8);
    sandbox.write("r.ron", r#"(params: {"k": (value: 2, min: 0, max: 9)}, fields: {"w": (start: "k")})"#);
    assert_eq!(sandbox.json("run s.ron --gen 0 --rule r.ron --set k=7 --measure w=max(w)")["measures"]["w"], 7);
    sandbox.life("run percolation --size 9x9 --random 0.9 --gen 0").fails(0, "leaves out the rule's starting cells");
}

#[cfg(unix)]
#[test]
fn a_signal_cuts_costly_measures_short() {
    let sandbox = sandbox();
    let pairs = "n=sum(count(b in cells if b.x * b.y < a.y) for a in cells)";
    let mut command = sandbox.program(crate::sandbox::LIFE);
    command.args("run doubling.ron --size 300x300 --gen 0 --out s.ron --json --measure".split(' ')).arg(pairs);
    let running = crate::sandbox::Running(command.spawn().unwrap());
    assert!(crate::sandbox::eventually(|| sandbox.path("s.ron").exists()));
    running.signal("TERM");
    assert!(running.finish().fails(143, "").out.contains(r#""n":null"#));
}

#[test]
fn a_field_is_read_and_written_as_csv() {
    let sandbox = sandbox();
    sandbox.write("in.csv", "0.5,3\r\n");
    sandbox.life("run doubling.ron --gen 1 --field heat=in.csv --out-field heat=out.csv").succeeds();
    assert_eq!(sandbox.read("out.csv"), "0,0,0\n1,6,0\n");
    sandbox.life("run doubling.ron --gen 1 --field haet=in.csv").fails(1, "did you mean `heat`");
    sandbox.life("run doubling.ron --gen 1 --out-field haet=out.csv").fails(1, "did you mean `heat`");
    sandbox.life("run doubling.ron --gen 1 --out-field heat=out.png").fails(1, "written as CSV");
    sandbox.life("run doubling.ron --gen 1 --field heat=in.csv --stats in.csv").fails(2, "two things");
    sandbox.life("run doubling.ron --gen 1 --out doubling.ron").fails(1, "a model file");
}

#[test]
fn a_fault_ends_the_run_with_its_place_and_the_last_whole_generation() {
    let sandbox = sandbox();
    sandbox.life("run doubling.ron --gen 999 --out end.ron").fails(1, "doubling.ron:4:");
    assert_eq!(sandbox.json("run end.ron --gen 0")["generation"], 127);
}

#[test]
fn a_sweep_has_columns_for_measures_and_the_stop() {
    let table = sandbox().life("sweep doubling.ron --vary density=0,1 --gen 9 --stop total>3 --threads 1").succeeds();
    let rows: Vec<_> = table.lines().map(|row| row.split(',').take(11).collect::<Vec<_>>().join(",")).collect();
    let header = "run,density,seed,final_total,mean_total,sd_total,final_far,mean_far,sd_far,stopped_at,all_survive";
    assert_eq!(rows, [header, "1,0,1,0,0,0,,,,,", "2,1,1,4,2.3333333,1.2472191,,,,2,"]);
    assert!(table.contains("life doubling.ron --set density=1 --stop 'total>3' --seed 1"), "{table}");

    let both = sandbox().life("sweep doubling.ron --vary random=0.1 --vary density=0.5 --gen 0").succeeds();
    assert!(both.starts_with("run,random,density,") && both.contains("--random 0.1 --set density=0.5"), "{both}");
}

#[test]
fn the_lab_says_which_rules_it_cannot_follow() {
    let sandbox = sandbox();
    for (rule, cause) in [
        (r#"(states: 2, fields: {"u": (next: "u + 1")})"#, "has fields"),
        (r#"(states: 2, passes: [Blocks([(from: ["o.", ".."], to: ["..", ".o"])])])"#, "has passes"),
        (r#"(states: 2, next: "state == 1 and x < 3")"#, "position"),
    ] {
        sandbox.write("r.ron", rule);
        let identity = sandbox.json("identify glider.rle --rule r.ron --size 8x8");
        assert!(identity["kind"] == "unknown" && identity["reason"].as_str().unwrap().contains(cause), "{identity}");
        sandbox.life("census --rule r.ron --soups 2").fails(1, cause);
    }
    sandbox.write("r.ron", r#"(states: 2, next: "count(1) == 3 or state == 1 and count(1) == 2")"#);
    assert_eq!(sandbox.json("identify glider.rle --rule r.ron")["kind"], "spaceship");
}
