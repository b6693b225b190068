//! Cells and fields as `.npy`. The Python package's tests compare the same files with NumPy's own.

use crate::sandbox::Sandbox;

const HEAT: &str = r#"(size: (3, 2), rule: (fields: {"heat": (start: "x + y / 3", next: "heat")}))"#;

/// The header's line, and the values.
fn parts(sandbox: &Sandbox, name: &str) -> (String, Vec<u8>) {
    let bytes = std::fs::read(sandbox.path(name)).unwrap();
    assert!(bytes.starts_with(b"\x93NUMPY\x01\x00\x76\x00"));
    (String::from_utf8_lossy(&bytes[10..128]).trim().to_owned(), bytes[128..].to_vec())
}

#[test]
fn a_bounded_world_is_whole_and_an_endless_one_spans_its_cells() {
    let sandbox = Sandbox::new();
    sandbox.write("world.csv", "0;0;0\n0;2;1\n");
    assert_eq!(sandbox.life("run world.csv --rule brians-brain --gen 0 --out a.npy").err, "");
    let header = "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 3), }";
    assert_eq!(parts(&sandbox, "a.npy"), (header.to_owned(), vec![0, 0, 0, 0, 2, 1]));

    let outcome = sandbox.life("run glider.rle --gen 40 --out b --format npy");
    assert!(outcome.err.contains("from (10, 10)"), "{outcome:#?}");
    assert_eq!(parts(&sandbox, "b").1, [0, 1, 0, 0, 0, 1, 1, 1, 1]);
    sandbox.life("run diehard --gen 200 --out c.npy").succeeds();
    assert_eq!(parts(&sandbox, "c.npy"), (header.replace("2, 3", "0, 0"), Vec::new()));
}

#[test]
fn an_array_is_refused_if_it_is_vast_or_would_replace_a_model() {
    let sandbox = Sandbox::new();
    sandbox.life("run acorn --gen 1e9 --out a.npy --out a.mc").fails(1, "limit of 512 MiB");
    assert!(!sandbox.path("a.npy").exists() && sandbox.path("a.mc").exists());
    // It is refused before the run, which would take years.
    sandbox.life("run glider.rle --rule B2/S --size 1e5x1e5 --gen 1e15 --out a.npy").fails(1, "limit of 512 MiB");
    sandbox.write("heat.npy", HEAT);
    sandbox.life("run glider.rle --gen 0 --out heat.npy").fails(1, "would be lost");
    sandbox.life("run gray-scott --gen 0 --out-field u=heat.npy").fails(1, "would be lost");
    assert_eq!(sandbox.read("heat.npy"), HEAT);
}

#[test]
fn a_field_reads_back_to_the_same_bits_and_is_taken_for_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("heat.ron", HEAT);
    sandbox.write("cold.ron", HEAT.replace("x + y / 3", "0"));
    sandbox.life("run heat.ron --gen 0 --out-field heat=a.npy --out-field heat=a.npy.gz").succeeds();
    let values = [-4.0_f32 / 3.0, -1.0 / 3.0, 2.0 / 3.0, -1.0, 0.0, 1.0];
    let written = parts(&sandbox, "a.npy");
    let mut read = written.1.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).zip(values);
    assert!(written.1.len() == 24 && read.all(|(read, value)| (read - value).abs() < 1e-6), "{written:?}");
    for name in ["a.npy", "a.npy.gz"] {
        sandbox.life(&format!("run cold.ron --gen 0 --field heat={name} --out-field heat=b.npy")).succeeds();
        assert_eq!(parts(&sandbox, "b.npy"), written);
        sandbox.life(&format!("run {name} --gen 0")).fails(1, "a NumPy array");
        sandbox.life(&format!("run glider.rle --agents {name} --gen 0")).fails(1, "a NumPy array");
    }
}
