use std::fs;

use tempfile::TempDir;

use super::*;

const PATIENCE: Duration = Duration::from_secs(20);

/// A watcher of `rules/rule.ron`, which holds `first`.
struct Fixture {
    file: PathBuf,
    watcher: Watcher,
    called: mpsc::Receiver<()>,
    /// Dropped last: under Wine, deleting a folder waits for as long as it is watched.
    home: TempDir,
}

impl Fixture {
    /// Without the periodic look, so that only events can make a test pass.
    fn on_events() -> Self {
        Self::new(Alarm::new, Duration::from_secs(3600))
    }

    fn new(alarm: fn(SyncSender<()>) -> Alarm, idle_interval: Duration) -> Self {
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join("rules/rule.ron");
        fs::create_dir(folder(&file)).unwrap();
        fs::write(&file, "first").unwrap();
        let (call, called) = mpsc::sync_channel(1);
        let watcher = Watcher::start(alarm, idle_interval, move || _ = call.try_send(())).unwrap();
        // A stale idea of the content gives a first change, which shows that the watch is in place.
        watcher.watch_file_from(&file, b"stale");
        let fixture = Self { file, watcher, called, home };
        fixture.expect_saved(&fixture.file, "first");
        fixture
    }

    #[track_caller]
    fn expect(&self, change: &Change) {
        while !self.watcher.changes().contains(change) {
            assert!(self.called.recv_timeout(PATIENCE).is_ok(), "never saw {change:?}");
        }
    }

    #[track_caller]
    fn expect_saved(&self, path: &Path, text: &str) {
        self.expect(&Change::Saved { path: path.to_owned(), bytes: text.into() });
    }
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap()
}

const WAYS_TO_SAVE: [fn(&Path, &str); 4] = [
    |file, text| fs::write(file, text).unwrap(),
    |file, text| crate::write_atomically(file, text.as_bytes()).unwrap(),
    |file, text| {
        fs::remove_file(file).unwrap();
        fs::write(file, text).unwrap();
    },
    |file, text| {
        fs::rename(file, file.with_extension("ron~")).unwrap();
        fs::write(file, text).unwrap();
    },
];

#[test]
fn every_way_to_save_is_seen_again_and_again() {
    let fixture = Fixture::on_events();
    for (round, save) in WAYS_TO_SAVE.iter().chain(&WAYS_TO_SAVE).enumerate() {
        save(&fixture.file, &format!("save {round}"));
        fixture.expect_saved(&fixture.file, &format!("save {round}"));
    }
}

#[test]
fn a_save_in_progress_is_not_reported() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rule.ron");
    let mut subject = Subject::file_holding(b"old");
    let start = Instant::now();
    let mut look_at = |millis| subject.look(&file, start + Duration::from_millis(millis));
    assert_eq!((look_at(0), look_at(100)), (None, None), "deleted");
    fs::write(&file, "").unwrap();
    assert_eq!((look_at(110), look_at(210)), (None, None), "created empty");
    fs::write(&file, "ne").unwrap();
    assert_eq!((look_at(220), look_at(230)), (None, None), "half written");
    fs::write(&file, "new").unwrap();
    assert_eq!(look_at(240), None);
    assert_eq!(look_at(270), Some(Change::Saved { path: file.clone(), bytes: "new".into() }));
    fs::write(&file, "new").unwrap();
    assert_eq!((look_at(300), look_at(900)), (None, None), "saved unchanged");
}

#[cfg(target_os = "linux")]
#[test]
fn reading_does_not_ring() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rule.ron");
    fs::write(&file, "first").unwrap();
    let (ring, rung) = mpsc::sync_channel(1);
    let mut alarm = Alarm::new(ring);
    alarm.listen_to([folder.path().to_owned()].into_iter());
    fs::read(&file).unwrap();
    assert!(rung.recv_timeout(Duration::from_millis(100)).is_err());
    fs::write(&file, "second").unwrap();
    assert!(rung.recv_timeout(PATIENCE).is_ok());
}

#[cfg(unix)]
#[test]
fn the_target_of_a_link_is_watched() {
    let fixture = Fixture::on_events();
    fixture.watcher.unwatch(&fixture.file);
    let link = fixture.home.path().join("link.ron");
    std::os::unix::fs::symlink("rules/rule.ron", &link).unwrap();
    fixture.watcher.watch_file(&link);
    for (round, save) in WAYS_TO_SAVE.iter().enumerate() {
        save(&fixture.file, &format!("save {round}"));
        fixture.expect_saved(&link, &format!("save {round}"));
    }
}

#[test]
fn a_file_system_without_events_is_polled() {
    let fixture = Fixture::new(|_| Alarm::default(), Duration::from_millis(50));
    fs::write(&fixture.file, "later").unwrap();
    fixture.expect_saved(&fixture.file, "later");
}

#[test]
fn a_deleted_folder_is_watched_again_when_it_returns() {
    let fixture = Fixture::on_events();
    for wait_for_the_loss in [true, false] {
        fs::remove_dir_all(folder(&fixture.file)).unwrap();
        if wait_for_the_loss {
            fixture.expect(&Change::Unreadable { path: fixture.file.clone(), cause: io::ErrorKind::NotFound });
        }
        fs::create_dir(folder(&fixture.file)).unwrap();
        for text in ["back", "and edited"] {
            fs::write(&fixture.file, text).unwrap();
            fixture.expect_saved(&fixture.file, text);
        }
    }
}

#[test]
fn new_files_are_noticed_even_in_a_folder_made_later() {
    let fixture = Fixture::on_events();
    let path = fixture.home.path().join("agents");
    fixture.watcher.watch_folder(&path);
    fs::create_dir(&path).unwrap();
    fixture.expect(&Change::Folder { path: path.clone() });
    fs::write(path.join("fox.ron"), "()").unwrap();
    fixture.expect(&Change::Folder { path });
}

#[test]
fn a_thousand_rapid_saves_leave_one_change_with_the_last_content() {
    let fixture = Fixture::on_events();
    for round in 1..=1000 {
        WAYS_TO_SAVE[[0, 2, 3][round % 3]](&fixture.file, &format!("save {round}"));
        assert!(lock(&fixture.watcher.shared.changes).len() <= 1);
    }
    fixture.expect_saved(&fixture.file, "save 1000");
}

#[test]
fn dropping_the_watcher_ends_its_thread() {
    let Fixture { watcher, called, home: _home, .. } = Fixture::on_events();
    drop(watcher);
    while called.try_recv().is_ok() {}
    let ended = (0..2).any(|_| called.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Disconnected));
    assert!(ended);
}
