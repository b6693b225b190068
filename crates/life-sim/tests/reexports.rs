//! The released paths that lead into other crates, which `cargo-semver-checks` does not follow. This file stops
//! compiling if one of them goes, or comes to name something else.

macro_rules! same_types {
    ($source:ident as $path:path: $($name:ident),+) => {
        const _: () = {
            use $path as reexported;
            $(let _: fn(reexported::$name) -> $source::$name = |value| value;)+
        };
    };
}

same_types!(life_agents as life_sim: Agent, Heading, Population, Species);
same_types!(life_core as life_sim: Backend, Border, Cells, Edges, EngineChoice, EngineOptions, Interrupt, Pattern);
same_types!(life_core as life_sim: Point, Raster, Rect, State, Topology, Transform, Universe, Viewport);
same_types!(life_rules as life_sim: Compiled);
same_types!(life_source as life_sim: Diagnostic);

// Whole crates, each known by one of its types.
same_types!(life_agents as life_sim::agents: Figure);
same_types!(life_formats as life_sim::formats: Format);
same_types!(life_rules as life_sim::rules: Compiled);
same_types!(life_source as life_sim::source: Source);

const _: () =
    assert!(life_sim::MAX_COORDINATE == life_core::MAX_COORDINATE && life_sim::MAX_SIDE == life_core::MAX_SIDE);
