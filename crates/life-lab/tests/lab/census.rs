use std::fs;

use life_core::{Interrupt, Topology};
use life_lab::{Census, CensusProgress, Kind, Limits, Tally, identify, merge};
use life_sim::{Compiled, Library};

fn census(rule: &str, soups: u64) -> Census {
    Census::new(Compiled::from_rulestring(rule).unwrap(), soups)
}

fn run(census: &Census) -> Tally {
    census.run(&Interrupt::new(), drop).unwrap()
}

fn csv(census: &Census) -> String {
    census.table(&run(census)).unwrap().to_csv()
}

#[test]
fn life_gives_the_known_ranking() {
    let tally = run(&census("B3/S23", 500));
    let names: Vec<&str> = tally.objects().iter().map(|entry| entry.name.as_str()).collect();
    assert_eq!(names[..7], ["block", "blinker", "beehive", "glider", "loaf", "boat", "ship"]);
    assert!((19.0..25.0).contains(&(tally.total() as f64 / 500.0)), "{}", tally.total());
}

#[test]
fn each_kept_soup_makes_its_object() {
    let census = census("B3/S23", 12);
    let mut limits = Limits::default();
    (limits.generations, limits.period) = (6000, 30);
    for row in census.table(&run(&census)).unwrap().rows().iter().rev().take(4) {
        let soup = life_formats::read("soup", row[6].as_bytes()).unwrap().pattern;
        let identity = identify(census.rule.rule(), Topology::UNBOUNDED, &soup, limits, &Interrupt::new()).unwrap();
        let Kind::Disperses(objects) = identity.kind else { continue };
        assert!(objects.iter().any(|(object, _)| object.code == row[0]), "{row:?}");
        return;
    }
    panic!("none of the soups gave a glider");
}

#[test]
fn soups_that_never_settle_are_counted_as_such() {
    let mut exploding = census("B2/S", 3);
    exploding.limits.growth = 1000;
    let tally = run(&exploding);
    assert_eq!((tally.total(), tally.past_growth().map(|entry| (entry.count, entry.soup))), (0, Some((3, 1))));
    let mut hurried = census("B3/S23", 3);
    hurried.limits.generations = 5;
    assert!(csv(&hurried).contains("\nunsettled-generations,,3,,1,1,"));
}

#[test]
fn rules_that_have_no_ash_are_refused() {
    let refusal = |census: Census| census.run(&Interrupt::new(), drop).unwrap_err().message().to_owned();
    assert!(refusal(census("B0/S/C3", 1)).contains("empty space"));
    let home = tempfile::tempdir().unwrap();
    assert!(refusal(Census::new(Library::new(Some(home.path()), &[]).rule("meadow").unwrap().0, 1)).contains("chance"));
}

#[test]
fn shards_merge_into_the_unsharded_table_and_nothing_else_merges() {
    let folder = tempfile::tempdir().unwrap();
    let shard = |name: &str, shard: &str, seed| {
        let mut census = census("B3/S23", 20);
        (census.shard, census.seed, census.threads) = (Some(shard.parse().unwrap()), seed, 1);
        fs::write(folder.path().join(name), csv(&census)).unwrap();
    };
    let merged = |names: &str| {
        let paths: Vec<_> = names.split(' ').map(|name| folder.path().join(name)).collect();
        merge(&paths).map_or_else(|error| error.message().to_owned(), |table| table.to_csv())
    };
    for (name, part, seed) in
        [("a", "1/3", 1), ("b", "2/3", 1), ("c", "3/3", 1), ("seed", "3/3", 2), ("fourth", "3/4", 1)]
    {
        shard(name, part, seed);
    }
    let mut whole = census("B3/S23", 20);
    whole.threads = 3;
    assert_eq!(merged("c a b"), csv(&whole));

    let text = fs::read_to_string(folder.path().join("c")).unwrap();
    fs::write(folder.path().join("cut"), &text[..text.len() - 5]).unwrap();
    fs::write(folder.path().join("whole"), csv(&whole)).unwrap();
    for (names, words) in [
        ("b", "missing shards: 1/3, 3/3"),
        ("a b c b", "this is shard 2/3, and so is"),
        ("a b seed", "from a different census"),
        ("a b fourth", "this is shard 3/4, but"),
        ("a b cut", "of its"),
        ("whole", "not a shard"),
    ] {
        assert!(merged(names).contains(words), "{names}: {}", merged(names));
    }
}

#[test]
fn a_census_that_is_stopped_again_and_again_counts_each_soup_once() {
    let folder = tempfile::tempdir().unwrap();
    let (mut census, output) = (census("B3/S23", 4000), folder.path().join("census.csv"));
    (census.size, census.threads, census.shard) = ((4, 1), 3, Some("2/3".parse().unwrap()));
    let mut done = vec![0];
    while done.last() < Some(&1333) {
        let (mut so_far, interrupt) = (CensusProgress::beside(&output, &census).unwrap(), Interrupt::new());
        assert_eq!(Some(&so_far.tally().soups()), done.last());
        census.resume(&mut so_far, &interrupt, |_| interrupt.raise()).unwrap();
        done.push(so_far.tally().soups());
        if so_far.tally().soups() >= 1333 {
            assert_eq!(*so_far.tally(), run(&census));
            so_far.delete();
        }
    }
    assert!(done.len() > 2, "{done:?}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
