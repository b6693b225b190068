//! Trees against the same cells stored plainly.

use std::convert::Infallible;

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::hashlife::tests::{options, universe};
use crate::testing::config;
use crate::{EngineChoice, Neighbourhood, Node, NodeId, QuadtreeBuilder, Rule};

fn point(reach: i64) -> impl Strategy<Value = Point> {
    (-reach..reach, -reach..reach).prop_map(|(x, y)| Point::new(x, y))
}

/// A few patches of soup, some far apart.
fn cells() -> impl Strategy<Value = Cells> {
    vec((prop_oneof![3 => point(50), 1 => point(1 << 58)], 1..30u64, any::<u64>()), 0..4).prop_map(|patches| {
        let mut cells = Cells::new();
        for (at, side, seed) in patches {
            cells.paste(&Cells::random(Rect::new(at.x, at.y, side, side), &[(1, 0.3), (seed as u8 | 1, 0.1)], seed));
        }
        cells
    })
}

/// The cells as a tree that is not centred.
fn askew(cells: &Cells, by: Point) -> Quadtree {
    let mut moved = cells.clone();
    moved.translate(-by);
    let mut tree = Quadtree::from_cells(&moved);
    tree.translate(by);
    tree
}

/// One live cell in the corner of every 8×8 square.
fn lattice(level: u32) -> Quadtree {
    let mut builder = QuadtreeBuilder::default();
    let leaf = builder.add(Node::Leaf(std::array::from_fn(|index| State::from(index == 0))));
    let root = (Quadtree::LEAF_LEVEL..level).fold(leaf, |id, _| builder.add(Node::Branch([id; 4])));
    builder.finish(root, level, Point::default())
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn a_tree_tells_what_its_cells_tell(cells in cells(), by in point(100), shrink in 0..8u32) {
        let tree = Pattern::Tree(askew(&cells, by));
        prop_assert_eq!(&*tree.to_cells(usize::MAX).unwrap(), &cells);
        prop_assert_eq!(tree.population(), cells.population().into());
        prop_assert_eq!(tree.highest_state(), cells.highest_state());
        prop_assert_eq!(tree.bounds(), cells.bounds());
        let viewport = Viewport::covering(Rect::centred(90, 70), shrink);
        prop_assert_eq!(tree.render(viewport), cells.render(viewport));
        let halved = |state| state / 2;
        prop_assert_eq!(tree.map_states(halved).to_cells(usize::MAX).unwrap().into_owned(), cells.map_states(halved));
    }

    #[test]
    fn reframing_crops_and_gives_one_form(cells in cells(), by in point(100), origin in point(70), level in 3..12u32) {
        let reframed = askew(&cells, by).reframed(origin, level);
        let inside = cells.cropped(Rect::new(origin.x, origin.y, 1 << level, 1 << level));
        prop_assert_eq!((reframed.origin(), reframed.level()), (origin, level));
        prop_assert_eq!(&reframed.to_cells(Rect::EVERYWHERE, usize::MAX).unwrap(), &inside);
        let same = Quadtree::from_cells(&inside).reframed(origin, level);
        prop_assert_eq!(reframed.nodes(), same.nodes());
    }

    #[test]
    fn every_store_gives_the_same_runs_and_the_same_tree(cells in cells(), by in point(100), states in prop::sample::select(vec![2, 4, 256])) {
        let cells = cells.map_states(|state| 1 + (usize::from(state) % (states - 1)) as State);
        let rule = Rule::from_windows(states, Neighbourhood::moore(1).unwrap(), |_| false).unwrap();
        let worlds = [EngineChoice::Tiles, EngineChoice::HashLife].map(|engine| universe(&rule, options(engine), &cells));
        let (tree, mut expected) = (Pattern::Tree(askew(&cells, by)), Vec::new());
        cells.for_each_run(|run| expected.push(run));
        let framed = Quadtree::from_cells(&cells).reframed(by, 7);
        for stored in [(&cells).into(), (&tree).into(), worlds[0].states(), worlds[1].states()] {
            let mut runs = Vec::new();
            let Ok(()) = stored.try_for_each_run(|run| {
                runs.push(run);
                Ok::<_, Infallible>(())
            });
            prop_assert_eq!(&runs, &expected);
            prop_assert_eq!((stored.bounds(), stored.highest_state()), (cells.bounds(), cells.highest_state()));
            prop_assert!(stored.to_tree_within(by, 7, usize::MAX, usize::MAX).unwrap().iter().eq(framed.iter()));
            prop_assert!(stored == PatternRef::from(&tree) && stored == worlds[0].states());
        }
    }

    #[test]
    fn patterns_are_equal_by_content(cells in cells(), by in point(100), at in point(50)) {
        let tree = Pattern::Tree(askew(&cells, by));
        prop_assert_eq!(&tree, &Pattern::Tree(Quadtree::from_cells(&cells)));
        prop_assert_eq!(&tree, &cells.clone().into());
        let mut other = cells;
        other.set(at, other.get(at) ^ 1);
        prop_assert_ne!(tree, other.into());
    }
}

#[test]
fn a_huge_tree_is_measured_and_moved_but_never_expanded() {
    let tree = lattice(59);
    assert_eq!(tree.population(), 1 << 112);
    assert_eq!(tree.bounds(), Some(Rect::new(0, 0, (1 << 59) - 7, (1 << 59) - 7)));
    assert_eq!(tree.to_cells(Rect::EVERYWHERE, usize::MAX), None);
    assert_eq!(tree.to_cells(Rect::new(1 << 40, 0, 17, 9), 1 << 20).unwrap().population(), 6);
    let reframed = tree.reframed(Point::new(-12_345_678_901, -3), 60);
    assert_eq!(Pattern::Tree(reframed), Pattern::Tree(tree));
}

#[test]
fn empty_squares_are_not_stored() {
    let mut builder = QuadtreeBuilder::default();
    assert_eq!(builder.add(Node::Leaf([0; 64])), NodeId::EMPTY);
    assert_eq!(builder.add(Node::Branch([NodeId::EMPTY; 4])), NodeId::EMPTY);
    assert_eq!(Pattern::Tree(builder.finish(NodeId::EMPTY, 9, Point::new(3, 4))), Pattern::default());
}
